import json
import shlex
import shutil
import subprocess
import sys

import onnx
import pytest

import lnnkb


@pytest.fixture
def stem(data, tmp_path):
    return shutil.copy(data / "resnet_stem7.arcs.onnx", tmp_path / "stem.onnx")


def fixed(run, *arguments):
    result = run("fix", *arguments, "--format", "json")
    return result.exit_code, json.loads(result.stdout)


def test_repairs_a_copy_and_leaves_the_input(run, stem, tmp_path):
    before = stem.read_bytes()
    status, answer = fixed(run, stem, "-o", tmp_path / "new" / "out.onnx")
    assert (status, answer["remaining"], answer["tpacker_args"]) == (0, [], [])
    assert {"pad-kernel", "stack-convolutions"} <= {it["repair"] for it in answer["applied"]}
    assert {it["grade"] for it in answer["applied"]} == {"exact"}
    assert answer["comparison"]["largest_difference"] == 0
    assert stem.read_bytes() == before
    assert lnnkb.check(tmp_path / "new" / "out.onnx").verdict == "supported"


def test_a_good_model_is_copied_as_it_is(run, data, tmp_path):
    status, answer = fixed(run, data / "layer_conv2d.arcs.onnx", "-o", tmp_path / "out.onnx")
    assert (status, answer["applied"]) == (0, [])
    assert (tmp_path / "out.onnx").read_bytes() == (data / "layer_conv2d.arcs.onnx").read_bytes()


def test_fixing_twice_changes_nothing_more(run, stem, tmp_path):
    run("fix", stem, "-o", tmp_path / "once.onnx")
    assert fixed(run, tmp_path / "once.onnx", "-o", tmp_path / "twice.onnx")[1]["applied"] == []
    assert (tmp_path / "twice.onnx").read_bytes() == (tmp_path / "once.onnx").read_bytes()


def test_the_same_call_can_be_repeated_but_another_file_is_kept(run, stem, tmp_path):
    out = tmp_path / "out.onnx"
    assert [run("fix", stem, "-o", out).exit_code for _ in range(2)] == [0, 0]
    out.write_text("mine")
    refused = run("fix", stem, "-o", out)
    assert (refused.exit_code, out.read_text()) == (2, "mine")
    assert "--force" in refused.stderr
    assert run("fix", stem, "-o", out, "--force").exit_code == 0
    assert onnx.load(out).graph.node


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
def test_the_input_is_never_the_output(run, stem, tmp_path, link):
    before, out = stem.read_bytes(), tmp_path / "link.onnx" if link else stem
    if link:
        getattr(out, link)(stem)
    assert run("fix", stem, "-o", out, "--force").exit_code == 2
    assert stem.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("-o", "."), "folder"),
        (("-o", "stem.onnx/out.onnx"), "cannot write"),
        (("-o", "out.onnx", "--skip", "pad-kernels"), "pad-kernel"),
        (("-o", "out.onnx", "-p", "pluto"), "unknown platform"),
    ],
)
def test_a_bad_call_is_one_line_and_writes_nothing(run, stem, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = run("fix", stem, *arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["stem.onnx"]


def test_what_is_skipped_remains_and_the_copy_is_still_written(run, stem, tmp_path):
    skipped = ("--skip", "pad-kernel", "--skip", "unfold-convolution")
    status, answer = fixed(run, stem, "-o", tmp_path / "out.onnx", *skipped)
    assert (status, [it["rule"] for it in answer["remaining"]]) == (1, ["Conv2dInt/kernel-covers-stride"])
    assert answer["remaining"][0]["node"] in [node.name for node in onnx.load(tmp_path / "out.onnx").graph.node]


def test_the_command_has_the_given_options_and_is_quoted(run, data, tmp_path):
    out = tmp_path / "my model; $(x).onnx"
    result = run("fix", data / "tdnn_dyn.arcs.onnx", "-o", out, "-c", "t=8:64:8", "--threshold4", "65536")
    words = shlex.split(result.stdout.splitlines()[-1])
    assert words[:3] == ["tpacker", "-g", str(out)]
    assert words[-4:] == ["--dynamic_shape", "t=8:64:8", "--threshold4", "65536"]


def test_a_stated_input_size_is_written_into_the_copy(run, data, tmp_path):
    out = tmp_path / "out.onnx"
    sizes = [
        dim.dim_value or 1
        for dim in onnx.load(data / "dscnn_dynbatch.arcs.onnx").graph.input[0].type.tensor_type.shape.dim
    ]
    run("fix", data / "dscnn_dynbatch.arcs.onnx", "-o", out, "--input-shape", f"input={','.join(map(str, sizes))}")
    assert lnnkb.check(out).stages["pack"] == "pass"


def test_external_data_is_taken_in_and_never_overwritten(run, stem, tmp_path):
    split, weights = tmp_path / "split.onnx", tmp_path / "weights.bin"
    onnx.save(onnx.load(stem), split, save_as_external_data=True, location=weights.name, size_threshold=0)
    before = weights.read_bytes()
    assert run("fix", split, "-o", weights, "--force").exit_code == 2
    assert weights.read_bytes() == before
    assert run("fix", split, "-o", tmp_path / "elsewhere" / "out.onnx").exit_code == 0
    assert onnx.load(tmp_path / "elsewhere" / "out.onnx").graph == lnnkb.fix(stem).model.graph
    with pytest.raises(lnnkb.ModelError, match="external"):
        lnnkb.fix(onnx.load(split, load_external_data=False))


def test_all_that_no_repair_touches_is_kept(stem):
    model = onnx.load(stem)
    onnx.helper.set_model_props(model, {"owner": "speech"})
    model.doc_string = "notes"
    for node in model.graph.node:
        node.doc_string = f"about {node.name}"
    model.graph.node.append(onnx.helper.make_node("Relu", ["input"], ["unread"], "unused"))
    given = model.SerializeToString()
    fix = lnnkb.fix(model)
    assert model.SerializeToString() == given
    after, touched = {node.name: node for node in fix.model.graph.node}, {n for it in fix.applied for n in it.nodes}
    assert all(after[node.name].doc_string == node.doc_string for node in model.graph.node)
    assert all(after[node.name] == node for node in model.graph.node if node.name not in touched)
    assert (fix.model.graph.input, fix.model.graph.output) == (model.graph.input, model.graph.output)
    assert (fix.model.metadata_props[:1], fix.model.doc_string) == (model.metadata_props[:], "notes")
    read = {name for node in fix.model.graph.node for name in node.input}
    assert all(stored.name in read for stored in fix.model.graph.initializer)
    onnx.checker.check_model(fix.model)


def float_pool(**attributes):
    pool = onnx.helper.make_node("AveragePool", ["x"], ["y"], kernel_shape=[2, 2], strides=[2, 2], **attributes)
    x, y = (onnx.helper.make_tensor_value_info(*port) for port in (("x", 1, [1, 8, 8, 8]), ("y", 1, None)))
    return onnx.helper.make_model(onnx.helper.make_graph([pool], "pool", [x], [y]), producer_name="other")


def test_a_float_model_is_refused_and_nothing_is_written(run, tmp_path):
    onnx.save(float_pool(), tmp_path / "float.onnx")
    done = run("fix", tmp_path / "float.onnx", "-p", "arcs", "-o", tmp_path / "out.onnx")
    assert (done.exit_code, done.stdout) == (2, "") and "export it with Linger" in done.stderr
    assert not (tmp_path / "out.onnx").exists()


def test_a_dilated_average_is_never_supported(judged):
    assert "nn.AvgPool2d/dilation" in [it.rule for it in lnnkb.check(float_pool(dilations=[2, 2]), "arcs").errors()]
    assert "AvgPool2dInt/dilation" in [it.rule for it in judged("AvgPool2dInt", dilations=[2, 2]).findings]


def test_check_points_to_the_repair(run, stem):
    hints = {finding.rule: finding.repair for finding in lnnkb.check(stem).findings}
    assert hints["Conv2dInt/kernel-covers-stride"] == "pad-kernel"
    assert "lnnkb fix " in run("check", stem).stdout.splitlines()[-1]


def test_importing_fix_loads_nothing_heavy():
    code = "import sys; from lnnkb import fix; print(*sorted({'numpy', 'onnx', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize("name", ["act_silu.arcs", "dscnn_k3.venus", "pool_max8.arcs", "resnet_stem7.arcs"])
def test_the_packer_accepts_refused_exports_afterwards(packer, data, name):
    platform = name.rpartition(".")[2]
    assert not packer.pack(onnx.load(data / f"{name}.onnx"), platform, [], 60).packed
    fix = lnnkb.fix(data / f"{name}.onnx", platform)
    assert packer.pack(fix.model, platform, fix.tpacker_args, 60).packed
