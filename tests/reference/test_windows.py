"""Convolutions, products and pools against ONNX's own evaluator and against values worked out by hand."""

import numpy as np
import pytest
from onnx import helper
from onnx.reference import ReferenceEvaluator

from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.reference import NoReferenceError, evaluate

EXACT = {"scale_x": 1.0, "scale_w": 1.0, "scale_y": 1.0, "scale_o": 1.0, "o_bits": 32}


def compute(op_type, *inputs, **attributes):
    arrays = [np.asarray(values) for values in inputs]
    operands = [constant_tensor(f"x{n}", a.dtype.name, a.shape, a.ravel().tolist()) for n, a in enumerate(arrays)]
    result = Tensor("y")
    return evaluate(Graph([Node("n", op_type, operands, [result], {**EXACT, **attributes})], [], [result]), {})[
        "y"
    ].data


def onnx_computes(op_type, *inputs, **attributes):
    feeds = {f"x{n}": values.astype(np.float32) for n, values in enumerate(inputs)}
    return ReferenceEvaluator(helper.make_node(op_type, list(feeds), ["y"], **attributes)).run(None, feeds)[0]


def draw(*shape):
    return np.random.default_rng(sum(shape)).integers(-128, 128, shape, dtype=np.int8)


@pytest.mark.parametrize(
    ("op_type", "x", "w", "attributes"),
    [
        ("Conv2dInt", (2, 3, 7, 6), (4, 3, 3, 2), {"pads": (1, 0, 2, 1), "strides": (2, 1)}),
        ("QConvBN2d", (1, 4, 9, 9), (4, 2, 3, 3), {"group": 2, "dilations": (2, 3)}),
        ("QConv2d", (1, 4, 5, 5), (4, 1, 3, 3), {"group": 4, "pads": (1, 1, 1, 1)}),
        ("Conv1dInt", (2, 3, 11), (4, 3, 3), {"pads": (2, 1), "strides": (2,), "dilations": (2,)}),
        ("ConvTranspose2dInt", (2, 3, 4, 5), (3, 4, 3, 2), {"strides": (2, 2), "pads": (1, 0, 0, 1)}),
        ("QConvTranspose2d", (1, 2, 3, 3), (2, 4, 3, 3), {"strides": (2, 2), "output_padding": (1, 0)}),
    ],
)
def test_convolutions_agree_with_onnx(op_type, x, w, attributes):
    operands = draw(*x), draw(*w), draw(4).astype(np.int32)
    expected = onnx_computes("ConvTranspose" if "Transpose" in op_type else "Conv", *operands, **attributes)
    assert np.array_equal(compute(op_type, *operands, **attributes), expected)


@pytest.mark.parametrize(
    "attributes",
    [
        {"kernel_shape": (3, 2), "strides": (2, 2), "pads": (1, 1, 1, 1)},
        {"kernel_shape": (3, 3), "strides": (2, 2), "ceil_mode": 1},
        {"kernel_shape": (2, 2), "strides": (1, 2), "dilations": (2, 2)},
    ],
)
def test_max_pool_agrees_with_onnx(attributes):
    x = draw(2, 3, 8, 8)
    assert np.array_equal(compute("MaxPool", x, **attributes), onnx_computes("MaxPool", x, **attributes))


def test_linear_rounds_half_up_and_saturates():
    x, w, bias = np.int8([[1, 2], [-1, -2], [127, 127]]), np.int8([[1, 1], [4, 4]]), np.int32([0, 1])
    assert compute("QLinear", x, w, bias, scale_w=2.0, o_bits=8).tolist() == [[2, 7], [-1, -5], [127, 127]]


def test_weights_are_clamped_to_their_declared_width():
    assert compute("QLinear", np.int8([[1]]), np.int8([[11], [-11]]), w_bits=4).tolist() == [[7, -8]]


def test_a_product_beyond_float64_stays_exact():
    big = 2**30 + 1
    assert compute("BmmInt", np.int32([[big, big]]), np.int32([[big], [1 - big]])).tolist() == [[big]]


def test_batch_norm_is_per_channel():
    x = np.int8([[[[1, 2]], [[1, 2]]]])
    assert compute("QBatchNorm2d", x, np.int8([2, -3]), np.int32([10, 0])).ravel().tolist() == [12, 14, -3, -6]


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({}, [3, 3]),
        ({"scale_o": 4.0}, [13, 13]),
        ({"count_include_pad": 0}, [5, 5]),
        ({"divisor_override": 2}, [5, 5]),
        ({"scale_o": 4.0, "divisor_override": -1}, [12, 12]),
    ],
)
def test_average_pool_divisors(attributes, expected):
    window = {"kernel_shape": (1, 3), "pads": (0, 1, 0, 1)}
    assert compute("QAvgPool2d", np.int8([[[[4, 6]]]]), **window, **attributes).ravel().tolist() == expected


def test_the_top_of_a_split_layer_is_the_top_of_the_whole():
    top = {"dim": -1, "max_num": 1}
    pieces = [compute("topN", np.int8([part]), [at], **top) for at, part in ((0, [1, 5, 2]), (3, [0, 9, 9]))]
    assert compute("topN2", np.concatenate(pieces, -1), **top).tolist() == [[9], [4]]


@pytest.mark.parametrize(
    "attributes", [{"strides": (0, 1)}, {"group": 2}, {"dilations": (9, 9)}, {"auto_pad": "VALID"}]
)
def test_a_meaningless_convolution_has_no_reference(attributes):
    with pytest.raises(NoReferenceError):
        compute("Conv2dInt", draw(1, 2, 4, 4), draw(2, 2, 3, 3), **attributes)
