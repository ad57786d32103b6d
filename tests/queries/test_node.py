import json

import onnx
import pytest

import lnnkb


@pytest.mark.parametrize("name", ["Conv2d", "nn.Conv2d", "torch.nn.Conv2d", "conv2d", "Conv", "QConv2d", "Conv2dInt"])
def test_any_name_finds_the_operator(run, name):
    result = run("query", name, "-p", "arcs", "--attr", "kernel_shape=7,7", "--toolchain", "3.0.4", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["verdict"]) == (1, "blocked")
    assert report["findings"][0]["rule"] == "Conv2dInt/kernel"


def test_the_kernel_tells_a_1d_convolution_from_a_2d_one(matrix):
    report = lnnkb.query("Conv", "arcs", attributes={"kernel_shape": [7]}, matrix=matrix)
    assert report.nodes[0].claim.startswith("Conv1dInt/") and not report.errors("pack")


@pytest.mark.parametrize("written", ["7", "7x7", "(7, 7)", "[7 7]", [7, 7]])
def test_sizes_as_people_write_them(matrix, written):
    report = lnnkb.query("Conv2d", "arcs", attributes={"kernel_shape": written}, matrix=matrix)
    assert report.findings[0].observed == {"kernel_shape": "7x7"}


def test_what_is_left_open_is_listed_and_never_passes(matrix):
    report = lnnkb.query("Conv2d", "arcs", attributes={"kernel_shape": [3, 3]}, matrix=matrix)
    open_rules = {condition.rule for condition in report.depends_on}
    assert {"Conv2dInt/input", "Conv2dInt/scale-x"} <= open_rules and "Conv2dInt/kernel" not in open_rules
    assert (report.verdict, report.stages["pack"]) == ("unknown", "unknown")
    assert any("strides=1x1" in note for note in report.notes)


def test_a_blocked_answer_still_lists_what_is_open(matrix):
    report = lnnkb.query("Conv2d", "arcs", attributes={"kernel_shape": [7, 7]}, matrix=matrix)
    assert report.verdict == "blocked" and "Conv2dInt/input" in {condition.rule for condition in report.depends_on}


def test_a_given_tensor_is_judged(matrix):
    report = lnnkb.query("Linear", "venusa", inputs=["int16[1,32]"], matrix=matrix)
    assert [finding.rule for finding in report.errors("pack")] == ["LinearInt/input"]
    assert lnnkb.query("Relu", "arcs", inputs=["int8[1,8,4,4]"], through="pack", matrix=matrix).verdict == "supported"


def test_a_similar_name_implies_no_support(run):
    result = run("query", "Conv2dd", "-p", "arcs")
    assert result.exit_code == 3 and "has no record" in result.stdout and "Conv2dInt" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "pluto"], "unknown platform 'pluto'"),
        (["-p", "arcs", "--attr", "kernal_shape=3,3"], "did you mean kernel_shape"),
        (["-p", "arcs", "--attr", "group=two"], "takes int"),
        (["-p", "arcs", "--attr", "group"], "NAME=VALUE"),
        (["-p", "arcs", "--input", "int9[1,2]"], "is not a tensor"),
        (["-p", "arcs", "--input", "int8[1,-2]"], "is not a tensor"),
    ],
)
def test_a_bad_question_names_its_fault(run, arguments, cause):
    result = run("query", "Conv2d", *arguments)
    assert result.exit_code == 2 and cause in result.stderr


def test_one_node_proto(matrix, data):
    stem = next(node for node in onnx.load(data / "resnet_stem7.arcs.onnx").graph.node if "Conv" in node.op_type)
    report = lnnkb.check_node(stem, inputs=["int8[1,3,64,64]@32"], matrix=matrix)
    assert (report.platform, [finding.rule for finding in report.errors("pack")]) == ("arcs", ["Conv2dInt/kernel"])
    assert "Conv2dInt/scale-x" not in {condition.rule for condition in report.depends_on}


def test_explain_and_limits(run):
    text = run("explain", "qconv2d/kernel", "-p", "venus").stdout
    assert "1 to 5" in text and "with kernel_shape=5x5, and refuses one with kernel_shape=6x6" in " ".join(text.split())
    assert "did you mean Conv2dInt/kernel" in run("explain", "Conv2dInt/kernal").stderr
    limits = json.loads(run("limits", "-p", "ARCS", "--format", "json").stdout)
    assert (limits["share_mem_bytes"], limits["limits"]["band_bytes"]["value"]) == (393216, 16384)
    assert list(json.loads(run("limits", "-p", "mars", "--format", "json").stdout)["operators"]) == ["definition-only"]
