"""A pass holds only within the sizes that were measured, and within the planned memory."""

import json

import pytest

import lnnkb
from lnnkb.evidence.growth import largest_size
from lnnkb.evidence.probes import build_probe
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.evidence import Observation
from lnnkb.records.ranges import at_size, measured_ranges

RELEASE = "3.0.10"
CAMERA = {"C": 16, "H": 224, "W": 224, "strides": [2, 2]}


def asked(matrix, operator, platform, probe, command=lnnkb.check):
    built = build_probe(matrix, operator, probe, platform, RELEASE)
    return command(built.model, platform, toolchain=RELEASE, options=built.options, matrix=matrix)


def test_a_node_beyond_the_measured_sizes_is_unknown_and_says_why(matrix):
    # A width of 65536 overflows a 16-bit field of the kernel library, and no rule records that.
    row = {"C": 1, "M": 1, "H": 1, "W": 65536, "kernel_shape": [1, 1], "pads": [0] * 4}
    report = asked(matrix, "Conv2dInt", "venusa", row)
    (finding,) = [finding for finding in report.findings if finding.op_type == "Conv2dInt"]
    assert (report.verdict, report.stages["pack"], report.stages["run"]) == ("unknown", "pass", "unknown")
    assert finding.rule == "Node/measured-size" and "axis has 65536 values, and at most" in finding.message


@pytest.mark.parametrize(
    ("operator", "platform", "probe"),
    [
        ("Conv2dInt", "venusa", {"C": 3, "M": 4, "H": 480, "W": 640, "strides": [2, 2]}),
        ("Conv2dInt", "arcs", {"C": 1, "M": 1, "H": 480, "W": 640, "strides": [2, 2]}),
        ("Conv2dInt", "arcs", {"C": 1280, "M": 16, "H": 1, "W": 1, "kernel_shape": [1, 1], "pads": [0] * 4}),
        ("Conv1dInt", "venusa", {"C": 8, "L": 4000}),
        ("LinearInt", "arcs", {"K": 2048, "M": 64}),
        ("GRUInt", "venusa", {"T": 3000, "has_hidden": 0}),
    ],
)
def test_ordinary_sizes_are_within_the_measured_ones(matrix, operator, platform, probe):
    assert asked(matrix, operator, platform, probe).verdict == "supported"


def test_the_range_follows_the_evidence(matrix_copy):
    path = matrix_copy / "evidence" / "runtime" / "Relu.json"
    stored = json.loads(path.read_text())
    stored["observations"] = [line for line in stored["observations"] if "grown" not in line]
    path.write_text(json.dumps(stored))
    report = asked(Matrix(matrix_copy), "Relu", "venus", {"H": 128, "W": 256})
    assert [finding.rule for finding in report.findings] == ["Node/measured-size"]


@pytest.mark.parametrize(("probe", "stage"), [(CAMERA, "numerics"), ({**CAMERA, "H": 240, "W": 320}, "run")])
def test_a_camera_map_is_blocked_on_arcs_until_it_is_fixed(matrix, probe, stage):
    report = asked(matrix, "Conv2dInt", "arcs", probe)
    assert [finding.rule for finding in report.errors(stage)] == ["Conv2dInt/input-buffer"]
    fix = asked(matrix, "Conv2dInt", "arcs", probe, lnnkb.fix)
    assert fix.report.verdict == "supported" and fix.comparison.agrees


@pytest.mark.parametrize(
    ("operator", "platform", "probe"),
    [
        ("LogSoftmaxInt", "venusa", {"N": 10, "F": 200}),
        ("LayerNormInt", "arcs", {"T": 1}),
        ("LSTMInt", "venusa", {"has_hidden": 0, "options": "--dma_prefetch False"}),
    ],
)
def test_a_write_beyond_the_plan_is_blocked_until_it_is_fixed(matrix, operator, platform, probe):
    report = asked(matrix, operator, platform, probe)
    assert [finding.rule for finding in report.errors("run")] == [f"{operator}/beyond-plan"]
    fix = asked(matrix, operator, platform, probe, lnnkb.fix)
    assert fix.report.verdict == "supported" and fix.comparison.agrees


def test_only_what_matched_widens_a_range():
    observed = {
        ("a", "1.0", "arcs"): Observation("matched", sizes="Relu: 8 8 0 1 2 4"),
        ("b", "1.0", "arcs"): Observation("matched", sizes="Relu: 6 6 0 6 1 1"),
        ("c", "1.0", "arcs"): Observation("ran", sizes="Relu: 99 99 0 1 1 99"),
        ("d", "1.0", "arcs"): Observation("mismatch", sizes="Relu: 99 99 0 1 1 99"),
        ("c", "1.0", "venus"): Observation("ran", sizes="Relu: 9 9 0 1 1 9"),
    }
    assert measured_ranges(observed) == {
        "Relu": {("1.0", "arcs"): (8, 8, 0, 6, 2, 4), ("1.0", "venus"): (9, 9, 0, 1, 1, 9)}
    }


@pytest.mark.parametrize(
    ("passes", "found"),
    [
        (lambda size: size <= 362, 362),
        (lambda size: size <= 40 or 200 <= size <= 300, 300),
        (lambda size: True, 1024),
        (lambda size: False, None),
    ],
)
def test_a_probe_grows_to_the_largest_size_that_passes(passes, found):
    assert largest_size(passes, 1024) == found


def test_a_size_is_filled_in_wherever_it_is_written():
    probe = {"C": "MOST", "after": [{"x": "int8[MOST, ALMOST]"}]}
    assert at_size(probe, 7) == {"C": 7, "after": [{"x": "int8[7, ALMOST]"}]}


def test_hundreds_of_bands_to_psram_are_blocked_on_venusa(matrix):
    # The simulator writes this map's whole output into the workspace.
    tall = {"C": 1, "M": 1, "H": 2061, "W": 798, "kernel_shape": [3, 2], "strides": [2, 2], "pads": [0] * 4}
    tall["options"] = "--threshold4 131072"
    assert [finding.rule for finding in asked(matrix, "Conv2dInt", "venusa", tall).findings] == ["Conv2dInt/many-bands"]
    assert asked(matrix, "Conv2dInt", "venusa", tall, lnnkb.fix).report.verdict == "supported"
    assert asked(matrix, "Conv2dInt", "venusa", {**tall, "H": 2041}).verdict == "supported"


@pytest.mark.parametrize("sizes", [{"F": 64}, {"hidden_size": 64}])
def test_a_gru_on_a_large_batch_is_blocked_and_run_one_sequence_at_a_time(matrix, sizes):
    batch = {"has_hidden": 0, "B": 3, "T": 100, **sizes}
    assert [finding.rule for finding in asked(matrix, "GRUInt", "arcs", batch).errors()] == ["GRUInt/large-batch"]
    assert asked(matrix, "GRUInt", "arcs", batch, lnnkb.fix).report.verdict == "supported"
    assert asked(matrix, "GRUInt", "venusa", batch).verdict == "supported"
    assert asked(matrix, "GRUInt", "venusa", {**batch, "outputs": 1}).verdict == "unknown"


@pytest.mark.parametrize(
    ("operator", "probe", "rule"),
    [
        ("Relu", {"after": [{"op": "Relu", "times": 960}]}, "Graph/depth-margin"),
        ("iqCat", {"before": ["Relu"], "parts": ["@last"] * 600, "axis": 1}, "Node/operand-list"),
        (
            "Conv1dInt",
            {"L": "t", "pads": [2, 2], "after": ["Conv1dInt"], "options": "-c t=8:16:8 --inputs subject.out"},
            "Graph/cut-dynamic-size",
        ),
    ],
)
def test_what_outgrows_a_list_or_an_axis_of_the_toolchain_is_not_supported(matrix, operator, probe, rule):
    report = asked(matrix, operator, "arcs", probe)
    assert report.verdict == "unknown" and rule in [finding.rule for finding in report.findings]


def test_a_pool_over_an_odd_length_becomes_few_pools(matrix):
    probe = {"C": 2, "H": 1009, "W": 1, "kernel_shape": [1009, 1], "strides": [1009, 1]}
    fix = asked(matrix, "MaxPool", "venus", probe, lnnkb.fix)
    assert fix.report.verdict == "supported" and fix.comparison.agrees and len(fix.model.graph.node) < 15
