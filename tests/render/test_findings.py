"""What a report says to someone who has to act on it."""

import re
import shlex
import shutil

import onnx
import pytest

import lnnkb
from lnnkb.engine.places import scope_in
from lnnkb.engine.sentences import observation

OLD = ("--toolchain", "3.0.4")
CEIL_POOL = """
<ir_version: 8, opset_import: ["" : 13], producer_name: "pytorch">
g (float[1,1,3,3] x) => (float[1,1] y) <float[1,1,1,1] w = {1}, float[1,4] d = {1,1,1,1}> {
  c = Conv<kernel_shape=[1,1]>(x, w)
  p = MaxPool<kernel_shape=[2,2], strides=[2,2], ceil_mode=1>(c)
  f = Flatten(p)
  y = Gemm<transB=1>(f, d)
}"""
LSTM = """
<ir_version: 8, opset_import: ["" : 13], producer_name: "pytorch">
g (float[1,1,1] x) => (float[1,1,1] y)
<float[1,4,1] w = {1,1,1,1}, float[1,4,1] r = {1,1,1,1}, float[1,8] b = {1,1,1,1,1,1,1,1}, int64[1] axes = {1}> {
  o = LSTM<hidden_size=1>(x, w, r, b)
  y = Squeeze(o, axes)
}"""


def check_text(text, matrix, **settings):
    return lnnkb.check(onnx.parser.parse_model(text), "arcs", toolchain="3.0.4", matrix=matrix, **settings)


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("/0/0.0/QConvBN2dQConvBN2d_/0/0.0/QConvBN2d_output_0", "0.0"),
        ("/features/features.1/conv/conv.0/conv.0.0/Conv", "features.1.conv.0.0"),
        ("/Add", ""),
        ("QConv2d_12", ""),
    ],
)
def test_the_module_in_a_nodes_name(name, module):
    assert scope_in(name) == module


def test_nodes_go_by_module_and_json_keeps_the_full_name(run, data, matrix):
    model = data / "resnet_stem7.arcs.onnx"
    text, first = run("check", model, *OLD).stdout, lnnkb.check(model, toolchain="3.0.4", matrix=matrix).findings[0]
    assert "pack · module 0.0 (QConvBN2d)" in text and "QConvBN2dQConvBN2d" not in text
    assert (first.module, first.node[:24]) == ("0.0", "/0/0.0/QConvBN2dQConvBN2")


def test_each_finding_has_one_next_step(run, data):
    text = run("check", data / "resnet_stem7.arcs.onnx", *OLD).stdout
    assert text.count("error[") == text.count("  next: ") == 3
    assert "needs retraining" not in text and "Evidence for" not in text


def test_the_last_line_runs_as_printed(run, data, tmp_path):
    model = shutil.copy(data / "resnet_stem7.arcs.onnx", tmp_path / "my model.onnx")
    last = run("check", model, *OLD, "--threshold4", "65536").stdout.splitlines()[-1]
    result = run(*shlex.split(last.removeprefix("Next: lnnkb ")))
    assert result.exit_code == 0 and "--threshold4 65536" in result.stdout and "Thinker 3.0.4" in result.stdout
    assert (tmp_path / "my model.fixed.onnx").is_file()


def test_a_cause_comes_before_its_consequence(matrix):
    cause, consequence = check_text(CEIL_POOL, matrix).errors()
    assert (cause.rule, consequence.rule) == ("MaxPool/ceil-mode", "LinearInt/weight-shape")
    assert cause.rule in consequence.advice


def test_a_float_model_that_is_known_to_crash_is_blocked(matrix):
    report = check_text(LSTM, matrix)
    assert (report.verdict, report.errors()[0].rule) == ("blocked", "LSTMInt/prefetch")
    assert check_text(LSTM, matrix, through="pack").verdict == "supported"


def test_observed_values_read_as_a_sentence():
    assert observation({"x.dtype": "int16", "x.rank": "4"}) == "the input is int16 and has 4 dimensions"
    assert observation({"band_bytes": "20000", "pads": "7x7"}) == "the band size is 20000 bytes, pads is [7, 7]"


@pytest.mark.parametrize(("operator", "size"), [("Conv2dInt", 64), ("AvgPool2dInt", 64)])
def test_fewer_channels_says_how_many_fit(judged, operator, size):
    def on_channels(count):
        findings = judged(operator, C=count, H=size, W=size).errors("pack")
        return [finding for finding in findings if "fewer" in finding.advice]

    most = int(re.search(r"at most (\d+) here", on_channels(300)[0].advice)[1])
    assert not on_channels(most) and on_channels(most + 1)
