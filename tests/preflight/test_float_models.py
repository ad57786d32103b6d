"""Float preflight on graphs built here. test_linger_outcomes.py compares it with Linger itself."""

import json

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper

from lnnkb.checking import check_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError
from lnnkb.preflight.recognise import PATTERNS
from lnnkb.records.matrix import Matrix


class Net:
    """A chain of float nodes; an operand is a tensor's name, a tuple for weights of that shape, or a constant."""

    def __init__(self, *shape, opset=17):
        self.shape, self.opset, self.nodes, self.constants, self.last = shape, opset, [], [], "x"

    def add(self, op_type, *operands, on=None, name=None, **attributes):
        inputs = [on or self.last, *map(self.constant, operands)]
        self.last = f"t{len(self.nodes)}"
        name = name or f"{op_type.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [self.last], name, **attributes))
        return self

    def conv(self, kernel=3, channels=(8, 8), **more):
        return self.add("Conv", (*channels, kernel, kernel), (channels[0],), pads=[kernel // 2] * 4, **more)

    def constant(self, value):
        if isinstance(value, str):
            return value
        array = np.zeros(value, np.float32) if isinstance(value, tuple) else np.array(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"onnx::c{len(self.constants)}"))
        return self.constants[-1].name

    @property
    def model(self):
        ends = [
            helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in (("x", self.shape), (self.last, None))
        ]
        graph = helper.make_graph(self.nodes, "net", ends[:1], ends[1:], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)])


def image():
    return Net(1, 8, 16, 16)


def sequence():
    return Net(1, 10, 16).add("MatMul", (16, 16)).add("Add", (16,))


@pytest.fixture(scope="module")
def check(matrix):
    def call(net, platform="arcs", linger="3.0.9", options="", matrix=matrix, **more):
        settings = Settings(matrix, platform, "3.0.4", linger, options=PackerOptions.parse(options.split()), **more)
        return check_model(net.model, settings)

    return call


def blockers(report):
    return [(it.rule, it.node) for it in report.errors() if it.stage in ("export", "pack")]


def test_a_deployable_network_is_supported_with_its_scale_conditions_left_open(check):
    report = check(image().conv().add("BatchNormalization", *[(8,)] * 4).add("Relu"))
    assert (report.verdict, report.through, report.linger) == ("supported", "pack", "3.0.9")
    assert "Conv2dInt/right-shift" in [it.rule for it in report.depends_on]
    assert not {"Conv2dInt/scale-x", "Conv2dInt/input-scale"} & {it.rule for it in report.depends_on}
    assert any("preflight guidance, not proof" in note for note in report.notes)
    assert [(it.op_type, it.exported_as) for it in report.nodes] == [
        ("Conv", "QConv2d"),
        ("BatchNormalization", "QConv2d"),
        ("Relu", "Relu"),
    ]
    assert report.memory.share_mem_bytes == 4704


def test_the_release_decides_at_which_stage_a_large_kernel_stops(check):
    assert blockers(check(image().conv(7), "venus", "1.1.1")) == [("nn.Conv2d/kernel", "conv0")]
    assert blockers(check(image().conv(7), "arcs", "3.0.9")) == [("Conv2dInt/kernel", "conv0")]
    assert blockers(check(image().conv(13), "arcs", "3.0.9")) == [("nn.Conv2d/kernel", "conv0")]


def test_linger_1_is_for_venus_only(check):
    assert check(image().conv(), "venus", "1.1.1").verdict == "supported"
    assert blockers(check(image().conv(), "arcs", "1.1.1")) == [("Linger/platform", None)]


def spelled_out_layer_norm(eps=1e-5):
    net = sequence().add("ReduceMean", axes=[-1]).add("Sub", "t2", on="t1").add("Pow", 2.0)
    net.add("ReduceMean", axes=[-1]).add("Add", eps).add("Sqrt").add("Div", "t7", on="t3")
    return net.add("Mul", (16,)).add("Add", (16,))


@pytest.mark.parametrize(("eps", "found"), [(1e-5, set()), (1e-6, {"eps"}), (0.1, {"large-eps"})])
def test_a_layer_norm_is_told_that_linger_replaces_its_eps(check, eps, found):
    whole = sequence().add("LayerNormalization", (16,), (16,), epsilon=eps)
    for net in (spelled_out_layer_norm(eps), whole):
        assert {finding.rule.removeprefix("nn.LayerNorm/") for finding in check(net).findings} & {
            "eps",
            "large-eps",
        } == found


def test_a_spelled_out_layer_norm_is_one_finding_on_its_first_node(check):
    report = check(spelled_out_layer_norm())
    assert blockers(report) == [("LayerNormInt/name", "reducemean2")]
    assert {it.construct for it in report.nodes[2:]} == {"nn.LayerNorm"}


def erf_gelu():
    return sequence().add("Div", 2**0.5).add("Erf").add("Add", 1.0).add("Mul", "t1").add("Mul", 0.5)


def tanh_gelu():
    net = sequence().add("Pow", 3.0).add("Mul", 0.044715).add("Add", "t1").add("Mul", 0.7978845).add("Tanh")
    return net.add("Add", 1.0).add("Mul", 0.5).add("Mul", "t1")


@pytest.mark.parametrize("build", [erf_gelu, lambda: sequence().add("Gelu")])
def test_each_spelling_of_gelu_is_one_finding(check, build):
    assert [rule for rule, _ in blockers(check(build()))] == ["nn.GELU/platform"]
    assert [rule for rule, _ in blockers(check(build(), "venusa"))] == ["QGelu/unregistered"]


def test_the_tanh_form_of_gelu_stays_in_float_and_is_one_finding(check):
    (finding,) = check(tanh_gelu(), "venusa").errors("pack")
    assert "leaves this nn.GELU in float" in finding.message


def test_a_gelu_whose_inner_value_is_used_elsewhere_is_not_one(check):
    report = check(erf_gelu().add("Add", "t3"))
    assert "nn.GELU" not in [it.construct for it in report.nodes]
    assert ("Erf/unregistered", "erf3") in blockers(report)


def gated(scope):
    return image().conv(name="/conv/Conv").add("Sigmoid", name=f"{scope}/Sigmoid").add("Mul", "t0", name=f"{scope}/Mul")


def test_silu_is_told_from_its_working_spelling_by_the_module_around_it(check):
    (module,) = check(gated("/act")).errors("export")
    assert "x * torch.sigmoid(x)" in module.advice
    written_out = check(gated(""))
    assert written_out.verdict == "supported"
    assert [(it.rule, it.severity) for it in written_out.findings if it.stage == "export"] == [
        ("torch.mul/spelling", "note")
    ]


@pytest.mark.parametrize("count", [1, 2])
def test_a_convolution_called_as_a_function_is_blocked(check, count):
    weights = (8, 8, *[1] * count)
    net = Net(1, 8, *[16] * count).add("Conv", weights, name="/stem/Conv").add("Conv", weights, name="/Conv")
    assert blockers(check(net)) == [(f"nn.Conv{count}d/function", "/Conv")]


def test_a_product_of_rank_3_is_taken_for_bmm_and_says_so(check):
    report = check(sequence().add("Transpose", perm=[0, 2, 1]).add("MatMul", "t1"))
    assert report.verdict == "supported"
    assert any("torch.bmm" in it.advice and "matmul" in it.message for it in report.findings)


def test_what_follows_a_refused_operation_is_judged_as_if_that_were_mended(check):
    net = image().conv().add("LeakyRelu").add("Relu").add("Sigmoid").conv(7)
    assert blockers(check(net)) == [("LeakyRelu/unregistered", "leakyrelu1"), ("Conv2dInt/kernel", "conv4")]


def test_a_qdq_model_is_told_once_what_the_toolchain_needs(check):
    net = image().add("QuantizeLinear", 0.1).add("DequantizeLinear", 0.1).conv(7)
    report = check(net.add("QuantizeLinear", 0.1).add("DequantizeLinear", 0.1))
    assert blockers(report) == [("QuantizeLinear/foreign", None), ("Conv2dInt/kernel", "conv2")]
    assert "linger.init" in report.findings[0].advice


def test_a_model_with_only_its_weights_quantized_is_a_qdq_model_too(check):
    net = image()
    net.add("DequantizeLinear", 0.1, on=net.constant(np.zeros((8, 8, 1, 1), np.int8))).add("Conv", "t0", on="x")
    assert blockers(check(net)) == [("QuantizeLinear/foreign", None)]


def test_an_open_dimension_leaves_the_verdict_unknown_until_it_is_given(check):
    net = Net("batch", 8, 16, 16).conv()
    report = check(net)
    assert (report.verdict, [it.rule for it in report.findings]) == ("unknown", ["Graph/open-dimension"])
    assert "--input-shape" in report.findings[0].advice
    assert check(net, input_shapes={"x": (1, 8, 16, 16)}).verdict == "supported"
    assert check(Net("batch", 8, 16, 16).conv(7)).verdict == "blocked"


def test_the_advised_thresholds_make_the_plan_fit(check):
    net = Net(1, 2048).add("Gemm", (400, 2048), (400,), transB=1)
    (overflow,) = check(net, "venusa").errors("pack")
    advised = overflow.advice.removeprefix("Pass ").partition(",")[0]
    assert check(net, "venusa", options=advised).verdict == "supported"


def test_advice_shows_the_evidence_of_what_it_leads_to(check):
    for net in (image().conv(strides=[3, 3]), image().conv(1, strides=[2, 2]), image().conv().add("Elu")):
        assert check(net).errors()[0].advice_evidence == "matched"


def test_every_rule_that_can_block_has_advice(matrix):
    operators = matrix.operators.values()
    rules = [it for operator in operators for it in operator.claims if it.path == "definition-only"]
    rules += [it for operator in operators for it in operator.conditions if it.violation == "fails"]
    assert [rule.rule for rule in rules if not rule.advice] == []


def test_an_unrecorded_release_is_answered_by_the_nearest_with_a_warning(check):
    report = check(image().conv(), linger="3.0.8")
    assert report.linger == "3.0.9"
    assert any("Linger 3.0.8 has no records" in note for note in report.notes)


def test_a_release_that_was_not_read_never_passes(check, matrix_copy):
    file = matrix_copy / "exports/nn.Conv2d.yaml"
    file.write_text(file.read_text().replace('"3.0.4", "3.0.9"', '"3.0.4"'))
    report = check(image().conv(), matrix=Matrix(matrix_copy))
    assert (report.verdict, report.stages["export"]) == ("unknown", "unknown")


def test_faults_of_an_export_record_are_named(matrix_copy):
    file = matrix_copy / "exports/nn.Conv2d.yaml"
    text = file.read_text().replace("'batch-norm'", "'batchnorm'").replace("becomes: QConv2d", "becomes: QConv9d")
    file.write_text(text.replace("max(kernel_shape)", "max(kernel)", 1))
    with pytest.raises(LnnkbError) as caught:
        Matrix(matrix_copy)
    for fault in ("unknown mark 'batchnorm'", "unknown operator 'QConv9d'", "unknown name 'kernel'"):
        assert any(fault in problem.message for problem in caught.value.problems)


def test_the_command_reports_and_explains_a_rule_of_linger(run, tmp_path):
    net = image()
    for _ in range(40):
        net.conv(13).add("Clip", 0.0, 6.0)
    onnx.save(net.model, tmp_path / "net.onnx")
    result = run("check", tmp_path / "net.onnx", "-p", "arcs", "--linger", "3.0.9")
    assert result.exit_code == 1
    assert result.output.count("error[nn.Conv2d/kernel]") == 1
    assert len(result.output.splitlines()) < 40
    explained = json.loads(run("explain", "nn.Conv2d/kernel", "-p", "arcs", "--format", "json").output)
    assert {"linger": ["3.0.9", "3.0.10", "3.1.0", "3.1.1"], "test": "max(kernel_shape) <= 12"}.items() <= explained[
        "rules"
    ][-1].items()


OP_TYPES = [
    *sorted(PATTERNS),
    *("BatchNormalization", "LayerNormalization", "Transpose", "Slice", "Gather", "Squeeze", "Unsqueeze", "Pad"),
    *("Resize", "Add", "Mul", "Div", "Identity", "Shape", "Cast", "QuantizeLinear", "Linear", "Glu", "Mystery"),
]
OPERANDS = st.sampled_from(["x", "", (8,), (8, 8), (8, 8, 3), (8, 8, 3, 3), (1, 32, 8), (0,), 1.0, [1], [0, -1, 3]])
VALUES = st.sampled_from([0, 1, -9, [1], [2, 2], [0, 0], [1, 0, 2], "SAME_UPPER", 0.5])
NAMES = st.sampled_from(
    ["axis", "axes", "perm", "pads", "strides", "dilations", "kernel_shape", "group", "auto_pad", "num_outputs"]
)
STEPS = st.tuples(st.sampled_from(OP_TYPES), st.lists(OPERANDS, max_size=4), st.dictionaries(NAMES, VALUES, max_size=3))


@given(st.lists(STEPS, min_size=1, max_size=4), st.sampled_from(["1.1.1", "3.0.4", "3.0.9"]), st.booleans())
def test_a_malformed_graph_gives_a_report_or_a_clear_error(check, steps, linger, flat):
    net = sequence() if flat else image().conv()
    for op_type, operands, attributes in steps:
        net.add(op_type, *operands, **attributes)
    try:
        report = check(net, "venus", linger)
    except LnnkbError:
        return
    names = [node.name for node in net.nodes]
    assert sorted(it.name for it in report.nodes) == sorted(names)
    assert {it.node for it in report.findings} <= {None, *names}
