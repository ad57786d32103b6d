"""The passes that later packers add, against the shared memory that they planned and the faults that they showed."""

import pytest

import lnnkb
from lnnkb.evidence.probes import build_probe

CONVOLUTION = {"op": "Conv2dInt", "M": 8}
WIDE = {"C": 8, "H": 4, "W": 720}
BEHIND_WIDE_MAPS = {"M": 8, "before": [{"op": "Relu", **WIDE}, "Relu", "Relu"]}


@pytest.fixture
def outcome(matrix):
    def judge(release, operator, changes, platform="arcs"):
        built = build_probe(matrix, operator, changes, platform, release)
        report = lnnkb.check(built.model, platform, toolchain=release, options=built.options, matrix=matrix)
        errors = {finding.rule for finding in report.findings if finding.severity == "error"}
        return errors, report.memory.share_mem_bytes

    return judge


def test_the_search_carries_a_swap_into_a_flatten(outcome):
    changes = {**BEHIND_WIDE_MAPS, "after": [{"op": "Reshape", "shape": "int64 = [1, -1]"}, "Relu"]}
    assert outcome("3.0.5", "Conv2dInt", changes)[0] == set()
    assert outcome("3.0.10", "Conv2dInt", changes)[0] == {"Node/swapped-flat"}


def test_a_sum_between_swapped_layers_stays_swapped(outcome):
    changes = {**BEHIND_WIDE_MAPS, "after": [{"op": "iqAdd", "b": "@last"}, CONVOLUTION]}
    assert outcome("3.0.10", "Conv2dInt", changes) == (set(), 47296)


def test_a_long_run_is_swapped_although_it_fits(outcome):
    assert outcome("3.0.10", "Conv2dInt", {"M": 8, "H": 4, "W": 6, "after": [CONVOLUTION] * 29}) == (set(), 1600)
    sequences = {"M": 8, "after": [{"op": "Conv1dInt", "M": 8}] * 29}
    assert outcome("3.0.10", "Conv1dInt", sequences)[0] == {"Node/swapped-flat"}


@pytest.mark.parametrize(
    ("window", "errors"),
    [
        ({"kernel_shape": [2, 2], "pads": [0, 0, 1, 1]}, set()),
        ({"kernel_shape": [1, 3], "pads": [0, 1, 0, 1]}, {"MaxPool/stranded-window"}),
    ],
)
def test_pools_between_joined_regions_keep_their_window(outcome, window, errors):
    changes = {"M": 8, **WIDE, "after": [{"op": "MaxPool", "strides": [1, 1], **window}, CONVOLUTION] * 2}
    assert outcome("3.0.10", "Conv2dInt", changes)[0] == errors


@pytest.mark.parametrize(("release", "planned"), [("3.0.9", 341200), ("3.0.10", 341248)])
def test_a_linear_layer_is_split_over_its_rows_too(outcome, release, planned):
    changes = {"R": 200, "K": 400, "M": 300, "scale_w": 1024, "options": "--threshold3 65536"}
    assert outcome(release, "LinearInt", changes, "venusa") == (set(), planned)


@pytest.mark.parametrize(
    ("release", "operator", "pads", "planned"),
    [
        ("3.0.9", "Conv1dInt", [2, 0], 736),
        ("3.0.10", "Conv1dInt", [2, 0], 1040),
        ("3.0.9", "Conv2dInt", [2, 1, 0, 1], 5728),
    ],
)
def test_streaming_takes_the_padding_out_of_a_convolution(outcome, release, operator, pads, planned):
    assert outcome(release, operator, {"pads": pads, "options": "--isstream split_h"})[1] == planned
