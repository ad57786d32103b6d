"""A float model from another tool is judged as its network would be written in PyTorch."""

import ast
import re
from importlib.util import find_spec

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import lnnkb

IMAGE, SEQUENCE = "float[1,8,8,8] x", "float[1,4,8] x"
WEIGHTS = {"w": (8, 8, 3, 3), "p": (8, 8, 1, 1), "b": (8,), "m": (8, 8), "c": (1, 8, 1, 1), "d": (512, 8)}


def model(body, inputs=IMAGE, producer="tf2onnx", opset=13, dtype="float32", **constants):
    header = f'<ir_version: 8, opset_import: ["" : {opset}, "com.microsoft" : 1], producer_name: "{producer}">'
    made = onnx.parser.parse_model(f"{header} g ({inputs}) => (float[] y) {{ {body.replace(';', ' ')} }}")
    arrays = {name: np.ones(shape, dtype) for name, shape in WEIGHTS.items()}
    arrays |= {name: np.array(it, dtype if isinstance(it, float) else None) for name, it in constants.items()}
    used = {name for node in made.graph.node for name in node.input} | constants.keys()
    made.graph.initializer.extend(numpy_helper.from_array(arrays[name], name) for name in arrays if name in used)
    return made


@pytest.fixture(scope="module")
def check(matrix):
    settings = {"toolchain": "3.0.4", "linger": "3.0.9", "matrix": matrix}
    return lambda made, **more: lnnkb.check(made, "arcs", through="pack", **settings, **more)


def outcome(report):
    """What is wrong, and the memory plan, which tells whether the same network was judged."""
    return [
        it.rule for it in report.errors() if it.stage in ("export", "pack")
    ], report.memory and report.memory.share_mem_bytes


CONV, LINEAR = "h=Conv(x,p,b);", "h=MatMul(x,m);"
NORM = f"{LINEAR} y=LayerNormalization(h,b,b)"
MOMENTS = (
    f"{LINEAR} u=ReduceMean<axes=[-1]>(h); e=Sub(h,u); q=Mul(e,e); v=ReduceMean<axes=[-1]>(q); s=Add(v,eps); r=Sqrt(s);"
)
QUANTIZED = {"s": 0.1, "z": np.uint8(128), "k": np.ones((8, 8, 1, 1), np.int8), "i": np.ones(8, np.int32)}
SAME_NETWORKS = {
    "separate bias": (model("h=Conv(x,p); y=Add(h,c)"), "y=Conv(x,p,b)"),
    "folded batch norm": (model("h=Conv(x,p); g=Mul(h,c); y=Add(c,g)"), "y=Conv(x,p,b)"),
    "slice on two axes": (
        model(f"{CONV} y=Slice(h,i,j,k)", i=[0, 1, 2], j=[1, 5, 6], k=[0, 2, 3]),
        model(
            f"{CONV} g=Slice(h,i,j,k); y=Slice(g,l,n,o)", producer="pytorch", i=[2], j=[6], k=[3], l=[1], n=[5], o=[2]
        ),
    ),
    "slice and squeeze": (
        model(f"{LINEAR} g=Slice(h,i,j,k); y=Squeeze(g,n)", SEQUENCE, i=[0, 3, 0], j=[1, 4, 8], k=[0, 1, 2], n=[1]),
        model(f"{LINEAR} y=Gather<axis=1>(h,i)", SEQUENCE, producer="pytorch", i=3),
    ),
    "same padding": (model('y=Conv<auto_pad="SAME_UPPER">(x,w)'), "y=Conv<pads=[1,1,1,1]>(x,w)"),
    "zero padding layer": (model("h=Pad(x,n); y=Conv(h,w)", n=[0, 0, 1, 1] * 2), "y=Conv<pads=[1,1,1,1]>(x,w)"),
    "same pool": (
        model(f'{CONV} g=MaxPool<kernel_shape=[3,3],auto_pad="SAME_UPPER">(h); y=Concat<axis=1>(h,g)'),
        f"{CONV} g=MaxPool<kernel_shape=[3,3],pads=[1,1,1,1]>(h); y=Concat<axis=1>(h,g)",
    ),
    "same transposed": (
        model('y=ConvTranspose<auto_pad="SAME_UPPER">(x,w,b)'),
        "y=ConvTranspose<pads=[1,1,1,1]>(x,w,b)",
    ),
    "half precision": (
        model("g=Cast<to=10>(x); h=Conv(g,p,b); y=Cast<to=1>(h)", producer="pytorch", dtype="float16"),
        "y=Conv(x,p,b)",
    ),
    "fused": (model('y=com.microsoft.FusedConv<activation="Relu">(x,p,b)', producer=""), f"{CONV} y=Relu(h)"),
    "relu as max": (model(f"{CONV} y=Max(h,o)", o=0.0), f"{CONV} y=Relu(h)"),
    "sum": (model(f"{CONV} g=Relu(h); y=Sum(h,g)"), f"{CONV} g=Relu(h); y=Add(h,g)"),
    "mean of a map": (model(f"{CONV} y=ReduceMean<axes=[2,3]>(h)"), f"{CONV} y=GlobalAveragePool(h)"),
    "channels last": (
        model(
            "t=Transpose<perm=[0,3,1,2]>(x); h=Conv(t,p,b); u=Transpose<perm=[0,2,3,1]>(h); f=Flatten(u); y=MatMul(f,d)"
        ),
        f"{CONV} f=Flatten(h); y=MatMul(f,d)",
    ),
    "hard swish": (
        model(f"{CONV} a=Add(h,t); l=Clip(a,o,s); g=Mul(h,l); y=Div(g,s)", t=3.0, o=0.0, s=6.0),
        f"{CONV} y=HardSwish(h)",
    ),
    "softmax": (
        model(f"{LINEAR} e=Exp(h); s=ReduceSum(e,a); y=Div(e,s)", SEQUENCE, a=[-1]),
        f"{LINEAR} y=Softmax(h)",
    ),
    "norm with two differences": (
        model(f"{MOMENTS} f=Sub(h,u); n=Div(f,r); g=Mul(n,b); y=Add(g,b)", SEQUENCE, eps=1e-5),
        NORM,
    ),
    "norm as TensorFlow has it": (
        model(
            f"{MOMENTS} i=Reciprocal(r); k=Mul(i,b); g=Mul(h,k); j=Mul(u,k); o=Sub(b,j); y=Add(g,o)", SEQUENCE, eps=1e-5
        ),
        NORM,
    ),
    "root mean square": (
        model(f"{LINEAR} q=Mul(h,h); v=ReduceMean<axes=[-1]>(q); r=Sqrt(v); n=Div(h,r); y=Mul(n,b)", SEQUENCE),
        f"{LINEAR} y=RMSNormalization(h,b)",
    ),
    "a branch on a size": (
        model(
            f"{CONV} s=Shape(h); n=Gather(s,o); t=Less(o,n);"
            "y=If(t)<then_branch=yes () => (float[] r) {r=Relu(h)}, else_branch=no () => (float[] e) {e=Exp(h)}>",
            o=0,
        ),
        f"{CONV} y=Relu(h)",
    ),
}


@pytest.mark.parametrize("name", SAME_NETWORKS)
def test_the_outcome_is_that_of_pytorchs_spelling(check, name):
    foreign, plain = SAME_NETWORKS[name]
    inputs = IMAGE if len(foreign.graph.input[0].type.tensor_type.shape.dim) == 4 else SEQUENCE
    plain = model(plain, inputs, "pytorch") if isinstance(plain, str) else plain
    assert outcome(check(foreign)) == outcome(check(plain))


@pytest.mark.parametrize(
    "body",
    [
        "q=QuantizeLinear(x,s,z); h=QLinearConv(q,s,z,k,s,z,s,z,i); y=DequantizeLinear(h,s,z)",
        "q,t,u=DynamicQuantizeLinear(x); h=ConvInteger(q,k,u); f=Cast<to=1>(h); v=Mul(t,s); g=Mul(f,v); y=Add(g,c)",
    ],
)
def test_another_quantizers_model_has_one_cause(check, body):
    report = check(model(body, producer="onnx.quantize", **QUANTIZED))
    assert outcome(report) == (["QuantizeLinear/foreign"], outcome(check(model("y=Conv(x,p,b)")))[1])


def test_only_another_framework_is_told_that_linger_takes_pytorch(check):
    for producer, told in (("tf2onnx", True), ("pytorch", False)):
        assert ("only PyTorch" in " ".join(check(model("y=Conv(x,p)", producer=producer)).notes)) == told


def test_an_old_opset_is_raised(check):
    old = model(f"{CONV} y=Slice<axes=[1],starts=[0],ends=[2]>(h)", opset=9)
    assert check(old).verdict == "supported"


def test_local_functions_are_opened(check):
    made = model("y=Block(x,p)", producer="")
    made.graph.node[0].domain = "mine"
    made.opset_import.append(helper.make_opsetid("mine", 1))
    body = [helper.make_node("Conv", ["a", "k"], ["o"])]
    made.functions.append(helper.make_function("mine", "Block", ["a", "k"], ["o"], body, made.opset_import[:1]))
    if find_spec("onnx.inliner"):
        assert outcome(check(made)) == outcome(check(model("y=Conv(x,p)")))
    else:
        with pytest.raises(lnnkb.ModelError, match="local functions"):
            check(made)


def test_what_follows_an_operator_without_a_shape_function_is_still_judged(check):
    made = model("h=GatherND(x,n); y=Conv<strides=[3,3]>(h,w); ", n=[[0]])
    report = check(made)
    assert {it.node for it in report.errors()} == {"GatherND_h", "Conv_y"}
    assert all(it.violated for it in report.findings if it.stage == "pack")


@pytest.mark.parametrize("batch", ["-1", '"?"', "N"])
def test_an_open_batch_gets_the_option_to_paste(check, batch):
    made = model("y=Conv(x,p)")
    dim = made.graph.input[0].type.tensor_type.shape.dim[0]
    setattr(dim, *(("dim_value", -1) if batch == "-1" else ("dim_param", batch.strip('"'))))
    assert "--input-shape x=1,8,8,8" in check(made).findings[0].advice
    report = check(made, input_shapes={"x": (1, 8, 8, 8)})
    assert report.verdict == "supported" and ("-c N=1:1:1" in report.notes[-1]) == (batch == "N")


@pytest.mark.parametrize(
    ("op_type", "size", "window"),
    [
        ("Conv", 8, "strides=[2,2],pads=[0,0,1,1]"),
        ("Conv", 8, "strides=[2,2],pads=[1,1,0,0]"),
        ("Conv", 9, "strides=[2,1],pads=[0,2,2,0]"),
        ("Conv", 8, "strides=[1,1],pads=[2,0,0,1]"),
        ("ConvTranspose", 4, "strides=[2,2],pads=[0,1,1,0]"),
        ("MaxPool", 9, "kernel_shape=[2,2],strides=[2,2],pads=[0,0,1,1]"),
        ("MaxPool", 8, "kernel_shape=[3,3],strides=[2,2],pads=[0,0,1,1]"),
    ],
)
def test_the_spelling_for_uneven_padding_gives_the_same_values(check, op_type, size, window):
    random = np.random.default_rng(0)
    x, weights = random.random((1, 1, size, size), np.float32), random.random((1, 1, 3, 3), np.float32)

    def layer(attributes):
        operands = "x" if op_type == "MaxPool" else "x,k"
        return model(f"y={op_type}<{attributes}>({operands})", f"float[1,1,{size},{size}] x", k=weights)

    (note,) = (note for note in check(layer(window)).notes if "Judged as a" in note)
    pads = ast.literal_eval(re.search(r" padding=(\(.*?\))", note)[1])
    even = re.sub(r"pads=\[.*\]", f"pads={list(pads * 2)}", window) + ",ceil_mode=1" * ("ceil_mode" in note)
    if extra := re.search(r"output_padding=\((.*?)\)", note):
        even += f",output_padding=[{extra[1]}]"
    cuts = re.search(r"then \[(.*?)\]", note)
    bounds = [cut.split(":") for cut in cuts[1].split(", ")] if cuts else []
    kept = tuple(slice(*(int(bound) if bound else None for bound in pair)) for pair in bounds)
    (wanted,), (found,) = (ReferenceEvaluator(layer(it)).run(None, {"x": x}) for it in (window, even))
    np.testing.assert_allclose(found[kept], wanted, rtol=1e-5)
