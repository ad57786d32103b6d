import codecs

import pytest
from click.testing import CliRunner
from onnx import TensorProto, helper, save

import lnnkb
from lnnkb.cli.main import cli


@pytest.fixture
def model(tmp_path):
    """Two convolutions, `stem` and `body.0`, and a sum, as TorchScript names them."""
    window = {"kernel_shape": [3, 3], "pads": [1] * 4}
    nodes = [
        helper.make_node("Conv", ["x", "stem.weight", "stem.bias"], ["a"], "/stem/Conv", **window),
        helper.make_node("Conv", ["a", "body.0.weight", "body.0.bias"], ["b"], "/body/body.0/Conv", **window),
        helper.make_node("Add", ["a", "b"], ["y"], "/body/Add"),
    ]
    stored = [
        helper.make_tensor(f"{layer}.{name}", TensorProto.FLOAT, shape, [0.5] * count)
        for layer in ("stem", "body.0")
        for name, shape, count in (("weight", [8, 8, 3, 3], 576), ("bias", [8], 8))
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 8, 8, 8]) for name in "xy")
    graph = helper.make_graph(nodes, "network", [x], [y], stored)
    opsets = [helper.make_opsetid("", 12)]
    save(helper.make_model(graph, producer_name="pytorch", opset_imports=opsets), path := tmp_path / "float.onnx")
    return path


def faulty(model, config=None, **asked):
    return {(error.node, error.stage) for error in lnnkb.check(model, "arcs", config=config, **asked).errors()}


@pytest.mark.parametrize(
    ("stated", "stage"),
    [({"weight_bits": 4}, "numerics"), ({"round_mode": "floor"}, "numerics"), ({"activate_bits": 16}, "pack")],
)
def test_a_supported_network_is_blocked_under_other_widths_or_rounding(model, stated, stage):
    assert lnnkb.check(model, "arcs", config={"quant_info": {"weight_bits": 8}}).verdict == "supported"
    report = lnnkb.check(model, "arcs", config={"quant_info": stated})
    assert (report.verdict, report.errors()[0].stage) == ("blocked", stage)


def test_a_part_reaches_layers_only_and_inherits_nothing(model):
    floor = {"quant_info": {"round_mode": "floor"}}
    assert faulty(model, {"part1": {"name": ["body"], **floor}}) == {("/body/body.0/Conv", "numerics")}
    assert ("/stem/Conv", "numerics") in (found := faulty(model, {**floor, "part1": {"name": ["body"]}}))
    assert ("/body/body.0/Conv", "numerics") not in found


def test_a_disabled_layer_stays_in_float_and_only_later_releases_take_patterns(model):
    assert faulty(model, disable_submodel=["stem"]) == {("/stem/Conv", "pack")}
    assert faulty(model, disable_submodel=["st*"], linger="3.1.0") == {("/stem/Conv", "pack")}
    report = lnnkb.check(model, "arcs", disable_submodel=["st*"], linger="3.0.9")
    assert (report.verdict, "no layer lies under st*" in " ".join(report.notes)) == ("supported", True)


def test_a_release_that_was_only_read_answers_only_on_request(model):
    assert lnnkb.check(model, "arcs").linger == "3.0.9"


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({"quant_info": {"weigth_bits": 4}}, "did you mean 'weight_bits'"),
        ({"quant_info": {"round_mode": "Floor"}}, "did you mean 'floor'"),
        ({"weight_bits": 4}, "only under quant_info"),
        ({"platform": "venusA"}, "it must say arcs"),
    ],
)
def test_what_linger_passes_over_gets_a_note(model, config, said):
    assert said in " ".join(lnnkb.check(model, "arcs", config=config).notes)


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (codecs.BOM_UTF8 + b"platform: arcs\r\nquant_info:\r\n  round_mode: floor\r\n", 1, "Conv2dInt/rounding"),
        (b"quant_info: {weight_bits: '4'}", 2, "without quotes"),
        (b"quant_info: [8, 8]", 2, "must be a mapping"),
        (b"part1: {name: stem}", 2, "must be a list"),
        (b"part1: {name: [0]}", 2, "must hold text"),
        (b"part1:\n  name: [stem]\n  quant_info:\n", 2, "quant_info is empty"),
        (b"platform:\n", 2, "platform is empty"),
        (b"platform: arcs\nquant_info: {qat_method: TQT}", 0, "do not calibrate"),
        (b"quant_info:\n\tweight_bits: 4", 2, "config.yaml:2"),
        (b"", 2, "no configuration of Linger"),
        (b"\x80\x03pickle", 2, "UTF-8"),
        (None, 2, "No such file"),
    ],
)
def test_the_file_is_read_or_refused_with_its_cause(model, tmp_path, content, status, said):
    if content is not None:
        (tmp_path / "config.yaml").write_bytes(content)
    result = CliRunner().invoke(cli, ["check", str(model), "--linger-config", str(tmp_path / "config.yaml")])
    assert (result.exit_code, said in result.output) == (status, True)


def test_disabled_modules_must_be_a_list(model):
    with pytest.raises(lnnkb.UsageError, match=r"\['stem'\]"):
        lnnkb.check(model, "arcs", disable_submodel="stem")


def test_a_project_names_the_file_relative_to_itself(model, tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text("quant_info: {round_mode: floor}")
    (tmp_path / "lnnkb.toml").write_text(
        '[[models]]\npath = "*.onnx"\nplatform = "arcs"\nlinger_config = "config.yaml"'
    )
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    assert "Conv2dInt/rounding" in CliRunner().invoke(cli, ["check"]).output
