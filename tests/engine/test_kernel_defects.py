"""Layers whose fate was seen on the simulator, at other sizes than the records' own probes."""

import pytest

from lnnkb.checking import check_model
from lnnkb.engine.settings import Settings
from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.simulate import simulate


def window(side, stride, pad=0):
    return {"kernel_shape": [side] * 2, "strides": [stride] * 2, "pads": [pad] * 4}


# Platform, operator, changes to its example, and the stage and rule that it breaks.
CASES = [
    ("arcs", "Conv2dInt", {"C": 3, "H": 96, "W": 96, **window(3, 2)}, ("run", "band-remainder")),
    ("arcs", "Conv2dInt", {"C": 3, "H": 97, "W": 96, **window(3, 2)}, None),
    ("arcs", "Conv2dInt", {"C": 3, "H": 32, "W": 32, **window(3, 2)}, None),
    ("arcs", "Conv2dInt", {"C": 16, "H": 101, "W": 40, **window(5, 1, 2)}, ("run", "equal-bands")),
    ("arcs", "Conv2dInt", {"C": 16, "H": 101, "W": 40, **window(3, 1, 1)}, None),
    ("arcs", "MaxPool", {"C": 32, "H": 49, "W": 20}, ("run", "band-remainder")),
    ("arcs", "MaxPool", {"C": 34, "H": 16, "W": 16, **window(16, 16)}, ("run", "equal-bands")),
    ("arcs", "MaxPool", {"C": 34, "H": 16, "W": 16, **window(16, 1)}, None),
    ("arcs", "ConvTranspose2dInt", {"C": 16, "H": 40, "W": 40, **window(3, 1, 1)}, ("run", "bands")),
    ("arcs", "AvgPool2dInt", {"C": 64, "H": 8, "W": 8, **window(4, 4), "scale_o": 128}, ("numerics", "rescale")),
    ("arcs", "AvgPool2dInt", {"C": 64, "H": 5, "W": 5, **window(5, 5), "scale_o": 128}, None),
    (
        "arcs",
        "Conv2dInt",
        {"C": 256, "M": 256, "H": 4, "W": 4, "options": "--dma_prefetch False"},
        ("run", "weight-buffer"),
    ),
    ("arcs", "Slice", {"C": 32, "starts": "float64 = [16.5]", "ends": "float64 = [33]"}, ("numerics", "real-start")),
    ("arcs", "Slice", {"C": 32, "starts": "int64 = [0]", "ends": "float64 = [16.5]"}, None),
    ("venusa", "Conv2dInt", {"C": 16, "H": 80, "W": 80, **window(3, 2)}, ("numerics", "dense-band-remainder")),
    (
        "venusa",
        "Conv2dInt",
        {"C": 16, "M": 16, "group": 16, "H": 80, "W": 80, **window(3, 2)},
        ("run", "band-remainder"),
    ),
    ("venusa", "Conv1dInt", {"C": 16, "kernel_shape": [1], "pads": [0, 0]}, ("numerics", "pointwise")),
    ("venusa", "LinearInt", {"x": "int8[1, 20, K]"}, ("numerics", "one-row")),
    ("venus", "Conv2dInt", {"C": 16, "H": 80, "W": 80, **window(3, 2)}, None),
    ("venus", "Conv2dInt", {"C": 35, "H": 89, "W": 88, "M": 4}, ("run", "padded-map")),
    ("venus", "LinearInt", {"K": 12800, "M": 10}, ("run", "input-length")),
    ("venus", "AvgPool2dInt", {"C": 196, "H": 9, "W": 30, **window(3, 1, 1)}, ("run", "padded-map")),
    (
        "venus",
        "AvgPool2dInt",
        {"C": 64, "H": 14, "W": 14, **window(14, 1), "workspace": 16384},
        ("numerics", "divisor-byte"),
    ),
]


def judge(matrix, platform, operator, probe):
    built = build_probe(matrix, operator, probe, platform, "3.0.4")
    return built, check_model(built.model, Settings(matrix, platform, "3.0.4", options=built.options))


@pytest.mark.parametrize(("platform", "operator", "probe", "broken"), CASES)
def test_forecast(matrix, platform, operator, probe, broken):
    _, report = judge(matrix, platform, operator, probe)
    errors = [(finding.stage, finding.rule) for finding in report.findings if finding.severity == "error"]
    assert errors == ([(broken[0], f"{operator}/{broken[1]}")] if broken else [])
    assert report.verdict == ("blocked" if broken else "supported")


@pytest.mark.parametrize(("operator", "probe", "broken"), [case[1:] for case in CASES if case[0] == "arcs"])
def test_the_simulator_agrees(matrix, packer, simulator, operator, probe, broken):
    built, _ = judge(matrix, "arcs", operator, probe)
    result = simulate(built.model, packer.pack(built.model, "arcs", built.options.arguments()), simulator)
    assert result.outcome == ({"run": "fails", "numerics": "mismatch"}[broken[0]] if broken else "matched")


@pytest.mark.parametrize(
    ("probe", "rule"),
    [
        ({"H": "t", "W": 128, **window(5, 1, 2), "options": "-c t=8:64:8"}, "Conv2dInt/dynamic-bands"),
        ({"H": "t", **window(5, 1), "options": "-c t=4:64:4"}, "Node/smallest-size"),
        ({"options": "-m params:flash"}, "Graph/flash"),
    ],
)
def test_unmeasured_territory_is_unknown(matrix, probe, rule):
    _, report = judge(matrix, "arcs", "Conv2dInt", probe)
    assert report.verdict == "unknown" and rule in [finding.rule for finding in report.findings]
