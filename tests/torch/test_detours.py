import pytest
import torch
from torch import nn

import lnnkb.torch


@pytest.mark.parametrize(
    ("pattern", "chosen"), [(["iqMul"], "stride-in-steps"), (["Conv2dInt"] * 2, "stride-by-slicing")]
)
def test_adapt_takes_an_exact_way_round_a_reported_failure(matrix, monkeypatch, pattern, chosen):
    report = matrix.sightings[0].replaced(pattern=pattern)
    monkeypatch.setattr(type(matrix), "sightings", [report])
    model, x = nn.Sequential(nn.Conv2d(4, 8, 3, stride=8)), torch.randn(1, 4, 24, 24)
    adapted = lnnkb.torch.adapt(model, x, report.platform, toolchain=report.thinker, matrix=matrix)
    assert [change.adaptation for change in adapted.changes] == [chosen]
    assert not [finding for finding in adapted.report.findings if finding.rule.startswith("Sighting/")]
