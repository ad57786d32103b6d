import pytest
import torch
from torch import nn

import lnnkb.torch


def clamps(model, **arguments):
    report = lnnkb.torch.check(model, torch.randn(1, 8, 8, 8), "arcs", toolchain="3.0.10", **arguments)
    return report, [(finding.rule, finding.node) for finding in report.findings if finding.rule.endswith("-clamp")]


@pytest.fixture
def model():
    return nn.Sequential(nn.Conv2d(8, 8, 1, bias=False), nn.BatchNorm2d(8), nn.ReLU(), nn.Conv2d(8, 4, 3))


def test_fresh_weights_meet_no_clamp(model):
    assert clamps(model)[1] == []


def test_large_activations_meet_the_clamp_of_the_configuration(model):
    model[3].weight.data *= 100
    report, found = clamps(model, through="numerics")
    assert found == [("Linger/activation-clamp", "3")] and report.verdict == "unknown"
    assert "activations at 8" in report.findings[-1].message
    assert clamps(model, config={"clamp_info": {"clamp_activation_value": None}})[1] == []
    assert clamps(model, config={"head": {"name": ["3"], "clamp_info": {"clamp_activation_value": 256}}})[1] == []


def test_weights_are_judged_with_their_batch_norm(model):
    model[1].weight.data = torch.tensor([2.0] + [0.01] * 7)
    report, found = clamps(model)
    assert found == [("Linger/weight-clamp", "0")] and "7 times their mean" in report.findings[-1].message
    assert clamps(model, config={"clamp_info": {"clamp_factor_value": None}})[1] == []


def test_adapt_reports_the_clamps_too(model):
    model[3].weight.data *= 100
    report = lnnkb.torch.adapt(model, torch.randn(1, 8, 8, 8), "arcs", toolchain="3.0.10").report
    assert "Linger/activation-clamp" in [finding.rule for finding in report.findings]
    assert report.stages["numerics"] == "unknown"


@pytest.mark.parametrize(
    ("shift", "bias", "fill", "warned"),
    [
        (-50, 1, torch.randn, True),
        (-50, 1, torch.zeros, True),
        (-50, 0.01, torch.randn, False),
        (0, 1, torch.zeros, False),
    ],
)
def test_behind_a_dead_relu_a_bias_outgrows_its_32_bits(shift, bias, fill, warned):
    model = nn.Sequential(nn.Conv2d(8, 8, 1), nn.ReLU(), nn.Conv2d(8, 8, 3))
    nn.init.constant_(model[0].bias, shift), nn.init.constant_(model[2].bias, bias)
    report = lnnkb.torch.check(model, fill(1, 8, 8, 8), "arcs", toolchain="3.0.10")
    assert [it.node for it in report.findings if it.rule == "Linger/dead-input"] == ["2"] * warned
    assert (report.verdict == "unknown") == warned
