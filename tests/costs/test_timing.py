import json

import pytest

import lnnkb
from lnnkb.checking import examine_model
from lnnkb.costs import cycles
from lnnkb.costs.timing import schedule
from lnnkb.engine.settings import Settings
from lnnkb.engine.target import Target
from lnnkb.units import parse_time

LINE = "lnnkb-self-test/1 model=kws platform=arcs package=1c291ca3 bits=32 thinker=3.0.10 calls=1/1 result=pass us=7200"


@pytest.fixture(scope="module")
def spotter(data):
    return data.parents[1] / "examples/keyword_spotter.onnx"


def test_the_convolutions_take_what_tprofile_gave(spotter, no_tools):
    layers = [layer.cycles for layer in lnnkb.profile(spotter).layers if layer.op_type == "QConv2d"]
    assert layers == pytest.approx([34328, 17214, 15010], rel=0.002)


@pytest.mark.parametrize(
    ("step", "x", "y", "kernel", "strides", "pads", "of_tprofile"),
    [
        ("convolution", (1, 3, 96, 96), (1, 16, 48, 48), (3, 3), (2, 2), (1, 1), 93641),
        ("convolution", (1, 200, 6, 7), (1, 250, 6, 7), (3, 3), (1, 1), (1, 1), 526925),
        ("convolution", (1, 20, 9, 30), (1, 7, 3, 8), (5, 5), (4, 4), (3, 3), 5034),
        ("convolution", (1, 64, 40, 40), (1, 64, 40, 40), (1, 1), (1, 1), (0, 0), 168540),
        ("depthwise", (1, 24, 17, 33), (1, 24, 9, 17), (5, 5), (2, 2), (2, 2), 20815),
        ("depthwise", (1, 7, 8, 8), (1, 7, 12, 12), (5, 5), (1, 1), (4, 4), 5053),
    ],
)
def test_padding_strides_and_parts_count_as_in_tprofile(matrix, step, x, y, kernel, strides, pads, of_tprofile):
    timing = matrix.timings["arcs"]
    counted = cycles.COUNTS[step](timing.engine, timing.steps[step].setup, x, y, kernel, strides, pads * 2)
    assert counted == pytest.approx(of_tprofile, rel=0.002)


def test_every_operator_with_a_kernel_has_an_estimate(matrix, probe):
    target, lacking = Target(matrix, "arcs", matrix.default_release), []
    for name in {record.operator for record in matrix.op_types.values()}:
        if any(claim.path == "end-to-end" for claim in target.operator(name).claims):
            model = probe(name).model
            found = schedule(examine_model(model, Settings(matrix, "arcs", matrix.default_release)).analysis)
            lacking += [node.op_type for node in found.left_out]
    assert not lacking


def test_flash_is_slower_only_by_the_parameters(spotter):
    profile = lnnkb.profile(spotter)
    time, linear = profile.time, next(layer for layer in profile.layers if layer.op_type == "QLinear")
    assert (linear.flash_ms - linear.psram_ms) * 300_000 == pytest.approx(12 * 1025 * (6 - 0.97), rel=0.01)
    assert time.milliseconds == time.psram_ms == pytest.approx(time.cycles / 300_000, rel=1e-3)
    assert sum(time.parts.values()) == pytest.approx(time.milliseconds)
    resident = lnnkb.profile(spotter, options=["-m", "params:share-mem"]).time
    assert resident.flash_ms == resident.psram_ms < time.psram_ms


def test_tensors_in_psram_take_time_to_move(spotter):
    assert lnnkb.profile(spotter).time.parts["staging"] == 0
    assert lnnkb.profile(spotter, options=["--threshold4", "2048"]).time.parts["staging"] > 2 * 4096 * 0.7 / 300_000


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--max-time", "0.2ms"], 1),
        (["--max-time", "0.4ms"], 0),
        (["--max-time", "0.4ms", "--budget", "arcs-sdk"], 1),
        (["--max-time", "0.2ms", "--measured-time", "150us"], 0),
        (["--max-time", "7ms", "--measured-time", LINE], 1),
        (["--max-time", "8ms", "--measured-time", LINE], 0),
        (["--max-time", "8ms", "--measured-time", LINE.replace("=32", "=64")], 2),
        (["--max-time", "8ms", "--measured-time", LINE.replace("pass", "wrong-output")], 2),
        (["--max-time", "8ms", "--measured-time", LINE, "-p", "all"], 2),
        (["--max-time", "10"], 2),
    ],
)
def test_the_budget(run, spotter, options, status):
    assert run("check", spotter, *options).exit_code == status


def test_the_next_command_keeps_the_unit(run, spotter):
    words = run("check", spotter, "--max-time", "0.2ms").stdout.split()
    assert parse_time(words[words.index("--max-time") + 1]) == 0.0002


def test_a_chip_without_a_cycle_model_gets_no_figure(data):
    model = data / "dscnn_k3.venus.onnx"
    time = lnnkb.profile(model).time
    assert (time.cycles, time.milliseconds) == (None, None) and "no cycle model of venus" in time.detail
    report = lnnkb.check(model, through="pack", budget=lnnkb.Budget(seconds=1))
    assert report.verdict == "unknown"
    assert (
        lnnkb.check(model, through="pack", budget=lnnkb.Budget(seconds=1, measured_seconds=0.5)).verdict == "supported"
    )


def test_a_layer_without_a_kernel_never_passes_the_budget(data):
    model = data / "act_silu.arcs.onnx"
    profile = lnnkb.profile(model)
    assert profile.time.left_out and profile.time.detail.startswith("At least") and not profile.totals.milliseconds
    (finding,) = [it for it in lnnkb.check(model, budget=lnnkb.Budget(seconds=1)).findings if it.rule == "Budget/time"]
    assert not finding.violated


def test_the_repairs_add_up_to_the_change(data):
    fix = lnnkb.fix(data / "resnet_stem7.arcs.onnx")
    change = fix.cost.after.milliseconds - fix.cost.before.milliseconds
    assert change and sum(it.added_ms for it in fix.applied) == pytest.approx(change)


def test_the_project_file_takes_a_time(run, spotter, tmp_path):
    project = tmp_path / "lnnkb.toml"
    project.write_text(
        f'format_version = 1\n[[models]]\npath = {json.dumps(str(spotter))}\nbudget = {{seconds = "200 µs"}}'
    )
    done = run("check", "--project", project)
    assert done.exit_code == 1 and "Budget/time" in done.stdout
