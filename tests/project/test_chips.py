import json

import pytest


@pytest.fixture
def stem(data):
    return data / "resnet_stem7.arcs.onnx"


def test_all_gives_a_report_and_a_row_for_each_chip(run, matrix, stem):
    done = run("check", stem, "-p", "all", "--toolchain", "3.0.4", "--format", "json")
    found = json.loads(done.stdout)
    rows = {row["platform"]: row for row in found["chips"]}
    assert done.exit_code == 1 and [report["platform"] for report in found["reports"]] == [*rows] == [*matrix.platforms]
    arcs, venusa, mars = rows["arcs"], rows["venusa"], rows["mars"]
    assert (arcs["verdict"], arcs["after_fix"], arcs["blocker"]) == ("blocked", "supported", "Conv2dInt/kernel")
    # No repair retargets an export, so only the forecast for a new one may be good.
    assert (venusa["verdict"], venusa["after_fix"], venusa["after_export"]) == ("blocked", "blocked", "supported")
    assert (mars["after_export"], mars["share_mem_bytes"]) == ("blocked", None)


def test_a_float_model_gets_a_forecast_for_its_export(run, tmp_path):
    model = """<ir_version: 7, opset_import: ["" : 12], producer_name: "pytorch">
    stem (float[1, 1, 16, 16] x) => (float[1, 1, 16, 16] y) <float[1, 1, 7, 7] w = {%s}> {
        y = Conv <kernel_shape = [7, 7], pads = [3, 3, 3, 3]> (x, w)
    }"""
    (path := tmp_path / "stem.onnxtxt").write_text(model % ", ".join(["0.5"] * 49))
    arcs, mars = json.loads(run("check", path, "-p", "arcs", "-p", "mars", "--format", "json").stdout)["chips"]
    assert (arcs["verdict"], arcs["after_export"], mars["after_export"]) == ("blocked", "supported", "blocked")


def test_repeated_platforms_are_all_checked(run, data):
    model = data / "layer_conv2d.arcs.onnx"
    done = run("check", model, "-p", "venus", "-p", "ARCS", "-p", "arcs")
    rows = [line.split()[:2] for line in done.stdout.splitlines()[2:4]]
    assert (done.exit_code, rows) == (1, [["venus", "blocked"], ["arcs", "supported"]])


def test_a_command_for_one_chip_refuses_two(run, stem, tmp_path):
    done = run("fix", stem, "-o", tmp_path / "out.onnx", "-p", "arcs", "-p", "venus")
    assert done.exit_code == 2 and "one platform" in done.stderr and not (tmp_path / "out.onnx").exists()


def test_an_unusable_model_does_not_hide_the_table(run, data):
    done = run("check", "missing.onnx", data / "layer_conv2d.arcs.onnx", "-p", "arcs,mars")
    assert done.exit_code == 2 and "no such file" in done.stdout and "First blocker" in done.stdout
