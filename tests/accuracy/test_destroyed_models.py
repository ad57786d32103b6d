import onnx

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
