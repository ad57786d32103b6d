import onnx
import pytest

import lnnkb
from lnnkb.graph.provenance import store_loss

RELEASE = "3.0.10"


def test_an_export_that_saw_no_data_packs_and_fails_numerics(data):
    report = lnnkb.check(data / "never_calibrated.onnx", toolchain=RELEASE)
    assert (report.stages["pack"], report.stages["numerics"]) == ("pass", "fail")
    assert [finding.rule for finding in report.errors()] == ["Graph/uncalibrated"]


def test_a_state_is_not_aligned_where_that_would_clip_it(data):
    states = {"c1": "c1o", "c2": "c2o", "h": "ho"}
    fix = lnnkb.fix(data / "state_clipped.onnx", approximate=True, states=states, toolchain=RELEASE)
    assert fix.report.verdict == "blocked" and "Graph/state-scale" in [finding.rule for finding in fix.remaining]
    assert any("would cut h to 1/" in declined.reason for declined in fix.declined)


def test_a_loss_that_quantize_measured_stays_with_the_export(data):
    store_loss(model := onnx.load(data / "layer_conv2d.arcs.onnx"), "signal-to-noise ratio 1.0 dB")
    (finding,) = lnnkb.fix(model, toolchain=RELEASE).report.errors("numerics")
    assert finding.rule == "Graph/function-lost" and "1.0 dB" in finding.message


@pytest.mark.parametrize(("bias", "rules"), [(-(2**31), ["LinearInt/whole-bias"]), (-(2**30), [])])
def test_a_bias_that_the_export_cut_off_does_not_pass(probe, bias, rules):
    scales = {"scale_x": 2**23, "scale_w": 256, "scale_o": 128}
    model = probe("LinearInt", x=f"int8[1, K] @ {2**23}", M=2, bias=f"int32 = [{bias}, 5]", **scales).model
    report = lnnkb.check(model, "arcs", toolchain=RELEASE, through="numerics")
    assert [finding.rule for finding in report.findings if finding.severity != "note"] == rules
    assert report.verdict == ("unknown" if rules else "supported")
