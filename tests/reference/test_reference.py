"""The reference arithmetic against values worked out by hand."""

from math import exp, log, tanh

import numpy as np
import pytest

from lnnkb.graph.model import Graph, Node, Tensor, constant_tensor
from lnnkb.reference import Expected, NoReferenceError, Value, evaluate, expected_outputs, random_inputs
from lnnkb.reference.values import rescale


def int8(values):
    return np.array(values, np.int8)


def stored(name, values):
    array = np.asarray(values)
    return constant_tensor(name, array.dtype.name, array.shape, array.ravel().tolist())


def compute(op_type, *inputs, outputs=1, opset=12, **attributes):
    results = [Tensor(f"y{index}") for index in range(outputs)]
    operands = [None if values is None else stored(f"x{index}", values) for index, values in enumerate(inputs)]
    values = evaluate(Graph([Node("node", op_type, operands, results, attributes)], [], results, opset), {})
    found = [values[tensor.name].data.tolist() for tensor in results]
    return found[0] if outputs == 1 else found


def chain(*steps, shape=(4,), dtype="float32"):
    """A graph of (operator, attributes, constants...) applied in turn to one input `x`; the last result is `y`."""
    source = current = Tensor("x", dtype, shape)
    nodes = []
    for index, (op_type, attributes, *constants) in enumerate(steps):
        result = Tensor("y" if index == len(steps) - 1 else f"t{index}")
        operands = [current, *(stored(f"c{index}_{n}", values) for n, values in enumerate(constants))]
        nodes.append(Node(f"n{index}", op_type, operands, [result], attributes))
        current = result
    graph = Graph(nodes, [source], [current])
    graph.link()
    return graph


QUANT = ("Quant", {"scale_x": 32.0, "data_bits": 8})


@pytest.mark.parametrize(
    ("rounding", "expected"),
    [("floor_add", [-1, 0, 1, 2]), ("floor", [-2, -1, 0, 1]), ("ceil", [-1, 0, 1, 2]), ("round", [-2, 0, 0, 2])],
)
@pytest.mark.parametrize("dtype", [np.int32, np.float64])
def test_halves_round_by_mode(rounding, expected, dtype):
    assert rescale(np.array([-3, -1, 1, 3], dtype), 0.5, rounding).tolist() == expected


def test_shifts_keep_digits_that_a_float_would_lose():
    assert rescale(np.array([2**60 + 3]), 0.5).tolist() == [2**59 + 2]


def test_quant_rounds_and_saturates_real_numbers():
    values = evaluate(chain(QUANT), {"x": np.array([0.5, -1 / 64, 1 / 64, 9], np.float32)})
    assert values["y"].data.tolist() == [16, 0, 1, 127]


def test_quantized_input_keeps_its_steps_to_the_output():
    graph = chain(("Reshape", {}, [2, 2]), QUANT, ("Dequant", {"scale_o": 32.0}))
    output = evaluate(graph, {"x": int8([1, 2, 3, -128])})["y"]
    assert output.data.tolist() == [[1, 2], [3, -128]]
    assert output.real[1, 1] == -4


def test_quant_after_dequant_changes_the_scale():
    graph = chain(QUANT, ("Dequant", {"scale_o": 32.0}), ("Quant", {"scale_x": 16.0}))
    assert evaluate(graph, {"x": int8([1, 2, 3, -3])})["y"].data.tolist() == [1, 1, 2, -1]


@pytest.mark.parametrize("name", ["iqAdd", "QAdd"])
def test_add_rounds_each_operand_and_saturates_the_sum(name):
    assert compute(name, int8([1, 127, -128]), int8([1, 127, -128]), scale_x=2, scale_y=2, scale_o=1) == [2, 127, -128]


def test_add_does_not_saturate_an_operand_on_its_way_to_a_finer_scale():
    assert compute("iqAdd", int8([100]), int8([-120]), scale_x=1, scale_y=2, scale_o=2) == [80]


@pytest.mark.parametrize(
    ("op_type", "inputs", "attributes", "expected"),
    [
        ("iqSub", ([[9], [1]], [3, 5]), {"scale_x": 2, "scale_y": 1, "scale_o": 1}, [[2, 0], [-2, -4]]),
        ("QMul", ([3, -3, 127], [2, 2, 127]), {"scale_x": 2, "scale_y": 2, "scale_o": 1}, [2, -1, 127]),
        ("iqDiv", ([10, -10], 3), {"scale_x": 4, "scale_y": 1, "scale_o": 8}, [7, -7]),
        ("QMatmul", ([[1, 2]], [[3], [4]]), {"scale_x": 2, "scale_y": 1, "scale_o": 1}, [[6]]),
        ("iqSum", ([[1, 2, 4]],), {"scale_x": 2, "scale_o": 1, "dims": -1}, [[4]]),
        ("iqVar", ([[2, 4, 6]],), {"scale_x": 2, "scale_o": 8, "dims": -1}, [[8]]),
        ("Requant", ([100, -1],), {"scale_i": 1, "scale_o": 4, "o_bits": 16}, [400, -4]),
        ("QSigmoid", ([0, 32, 127],), {"scale_x": 32, "scale_o": 128}, [64, 94, 126]),
        ("iqTanh", ([0, 16, 127],), {"scale_x": 32, "scale_o": 128}, [0, 59, 127]),
        ("QSoftmax", ([[0, 0], [0, 32]],), {"scale_x": 32, "scale_o": 128, "axis": 0}, [[64, 34], [64, 94]]),
        ("LogSoftmaxInt", ([[5, 5]],), {"scale_x": 32, "scale_o": 16, "dim": -1}, [[-11, -11]]),
        ("QGLU", ([[40, -40, 0, 32]],), {"scale_x": 32, "scale_o": 32, "dim": 1}, [[20, -29]]),
        ("QCat", ([3], [3]), {"scale_x_0": 1, "scale_x_1": 4, "scale_o": 2, "axis": 0}, [6, 2]),
        ("QGlobalAveragePool2d", ([[[[1, 2], [3, 5]]]],), {"scale_x": 1, "scale_o": 4}, [[[[11]]]]),
        (
            "QAvgPool1d",
            ([[[2, 4, 6]]],),
            {"scale_x": 1, "scale_o": 1, "kernel_shape": (2,), "strides": (2,), "pads": (1, 0)},
            [[[1, 5]]],
        ),
    ],
)
def test_quantized_operator(op_type, inputs, attributes, expected):
    assert compute(op_type, *map(int8, inputs), **attributes) == expected


def test_layer_norm_reads_its_bias_at_the_stated_normal_scale():
    operands = int8([[0, 64]]), int8([64, 32]), np.array([0, 64 * 1024], np.int32)
    scales = {"scale_x": 32, "scale_w": 64, "scale_o": 16}
    assert compute("LayerNormInt", *operands, **scales) == [[-16, 24]]
    assert compute("QLayerNorm", *operands, **scales, scale_y_normal=4096) == [[-16, 12]]
    assert compute("QLayerNorm", *operands[:2], np.array([0, 64 * 32], np.int32), **scales) == [[-16, 24]]


def test_batch_norm_1d_scales_each_channel():
    operands = int8([[[1, 2], [3, 4]]]), int8([2, -2]), np.array([2, 0], np.int32)
    assert compute("QBatchNorm1d", *operands, scale_x=1, scale_w=2, scale_o=1) == [[[2, 3], [-3, -4]]]


def test_transposed_convolution_overlaps_its_kernel_copies():
    attributes = {"scale_x": 1, "scale_w": 1, "scale_o": 1, "strides": (2,), "pads": (1, 0), "output_padding": (1,)}
    assert compute("QConvTranspose1d", int8([[[1, 10]]]), int8([[[1, 2, 3]]]), **attributes) == [[[2, 13, 20, 30, 0]]]


def sigmoid(x):
    return 1 / (1 + exp(-x))


RECURRENT = {"scale_x": 1, "scale_iw": 1, "scale_hw": 1, "scale_h": 128, "scale_o": 128, "hidden_size": 1}
RECURRENT["platform"] = "arcs"


@pytest.mark.parametrize("forward", [0, 1])
def test_lstm_carries_its_cell_in_the_stated_direction(forward):
    weights = int8([[1], [2], [1], [3]]), int8([[0]] * 4), np.zeros(4, np.int32), np.zeros(4, np.int32)
    first_cell = sigmoid(1) * tanh(1)
    steps = [round(128 * sigmoid(3) * tanh(first_cell)), round(128 * 0.5 * tanh(0.5 * first_cell))]
    x = int8([[[1], [0]]] if forward else [[[0], [1]]])
    sequence, hidden = compute("QLSTM", x, *weights, outputs=2, batch_first=1, go_forward=forward, **RECURRENT)
    assert np.ravel(sequence) == pytest.approx(steps if forward else steps[::-1], abs=1)
    assert np.ravel(hidden) == np.ravel(sequence)[-1 if forward else 0]


def test_gru_resets_the_hidden_term_after_its_bias():
    weights = int8([[0], [1], [0]]), int8([[0]] * 3), np.zeros(3, np.int32), np.array([0, 0, 256], np.int32)
    expected = round(128 * (1 - sigmoid(1)) * tanh(0.5 * 2))
    assert compute("GRUInt", int8([[[1]]]), *weights, batch_first=0, **RECURRENT) == [[[expected]]]


GRID = [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("op_type", "inputs", "attributes", "expected"),
    [
        ("Relu", ([-1, 2],), {}, [0, 2]),
        ("Clip", ([-1, 2, 9], None, 6), {}, [-1, 2, 6]),
        ("Reshape", (GRID, [0, -1, 1]), {}, [[[1], [2], [3]], [[4], [5], [6]]]),
        ("Flatten", ([GRID],), {"axis": 2}, GRID),
        ("Squeeze", ([[[7]]],), {"axes": (0,)}, [[7]]),
        ("Unsqueeze", ([7], [-1]), {}, [[7]]),
        ("Transpose", (GRID,), {}, [[1, 4], [2, 5], [3, 6]]),
        ("Slice", (GRID, [-1, 0], [-(2**63), 1], [1, 0], [-2, 1]), {}, [[3, 1]]),
        ("Gather", (GRID, -2), {"axis": 1}, [2, 5]),
        ("Expand", ([[1], [2]], [1, 2]), {}, [[1, 1], [2, 2]]),
        ("Tile", ([1, 2], [2]), {}, [1, 2, 1, 2]),
        ("Concat", ([1], [2, 3]), {"axis": 0}, [1, 2, 3]),
        ("Pad", ([1, 2, 3], [2, -1], 9), {}, [9, 9, 1, 2]),
        ("iqPad", ([GRID], [0, 1, 0, 0], 0), {"mode": "reflect"}, [[[2, 1, 2, 3], [5, 4, 5, 6]]]),
        ("iqPad", ([[1, 2]], [0, 1], 0), {"mode": "replicate"}, [[1, 1, 2, 2]]),
        ("ShuffleChannel", ([[0, 1, 2, 3, 4, 5]],), {"groups": 2}, [[0, 3, 1, 4, 2, 5]]),
        ("ArgMax", ([[3, 7, 7]],), {"axis": 1, "keepdims": 0}, [1]),
        ("ArgMax", ([[3, 7, 7]],), {"axis": 1, "select_last_index": 1}, [[2]]),
        ("Div", ([-7, 7], 2), {}, [-3, 3]),
        ("Shape", (GRID,), {}, [2, 3]),
        ("ReduceMean", (GRID,), {"axes": (-1,), "keepdims": 0}, [2, 5]),
        ("AveragePool", ([[[2.0, 4.0]]],), {"kernel_shape": (2,), "pads": (1, 0)}, [[[2, 3]]]),
        ("Resize", ([1, 2], None, [2.0]), {}, [1, 1, 2, 2]),
        ("Resize", ([0.0, 4.0], None, None, [4]), {"mode": "linear"}, [0, 1, 3, 4]),
    ],
)
def test_onnx_operator(op_type, inputs, attributes, expected):
    assert compute(op_type, *inputs, **attributes) == expected


def test_split_takes_sizes_or_equal_parts():
    assert compute("Split", [1, 2, 3], outputs=2, split=(1, 2)) == [[1], [2, 3]]
    assert compute("Split", [1, 2], outputs=2) == [[1], [2]]


def test_log_softmax_joins_trailing_axes_before_opset_13():
    zeros = np.zeros((1, 2, 3))
    assert compute("LogSoftmax", zeros, axis=1)[0][0][0] == pytest.approx(-log(6))
    assert compute("LogSoftmax", zeros, axis=1, opset=13)[0][0][0] == pytest.approx(-log(2))


def test_float_clip_bounds_are_real_numbers():
    graph = chain(QUANT, ("Clip", {}, np.float32(0), np.float32(2)))
    assert evaluate(graph, {"x": int8([-5, 5, 64, 99])})["y"].data.tolist() == [0, 5, 64, 64]


def test_missing_definitions_are_all_named():
    with pytest.raises(NoReferenceError, match=r"^no reference for Bar, Foo$"):
        evaluate(chain(("Foo", {}), ("Bar", {})), {"x": np.zeros(4)})


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (("Reshape", {}, [3]), "cannot reshape"),
        (("iqSigmoid", {"scale_x": 32.0}), "attribute scale_o is missing"),
        (("iqSigmoid", {"scale_x": 0.0}), "scale_x is 0.0"),
        (("iqAdd", {"scale_x": 32.0, "scale_y": 32.0, "scale_o": 32.0}), "input 1 is missing"),
    ],
)
def test_a_node_without_meaning_is_named(step, reason):
    with pytest.raises(NoReferenceError, match=f"node 'n1': {reason}"):
        evaluate(chain(QUANT, step), {"x": int8([0] * 4)})


def test_random_inputs_are_seeded_steps_of_the_quantizer():
    graph = chain(("Transpose", {}), ("Quant", {"scale_x": 1.0, "data_bits": 16}), shape=(8, 8))
    first = random_inputs(graph, 0)["x"]
    assert first.dtype == np.int16
    assert np.abs(first).max() > 127
    assert np.array_equal(first, random_inputs(graph, 0)["x"])
    assert not np.array_equal(first, random_inputs(graph, 1)["x"])


def test_random_indices_stay_inside_the_table():
    indices, rows = Tensor("i", "int64", (64,)), Tensor("y")
    graph = Graph([Node("n", "Gather", [stored("table", int8(GRID)), indices], [rows])], [indices], [rows])
    graph.link()
    assert set(random_inputs(graph, 0)["i"]) == {0, 1}


def test_a_dynamic_input_needs_a_shape():
    graph = chain(QUANT, shape=(None,))
    assert random_inputs(graph, 0, {"x": (3,)})["x"].shape == (3,)
    with pytest.raises(NoReferenceError, match="'x' has no static shape"):
        random_inputs(graph, 0)


def test_tolerance_is_zero_unless_something_is_in_doubt_and_then_follows_the_gain():
    gate = ("iqSigmoid", {"scale_x": 32.0, "scale_o": 128.0})
    gain = ("Requant", {"scale_x": 128.0, "scale_o": 512.0, "o_bits": 16})

    def widest(platform, *steps):
        return expected_outputs(chain(QUANT, *steps), {"x": int8([-9, 0, 9, 50])}, platform)[0].widest

    assert [widest(None, gain), widest(None, gate), widest(None, gate, gain)] == [0, 2, 8]
    assert widest("arcs", gate, gain) == 0


def test_only_the_elements_in_doubt_get_a_tolerance_and_it_has_a_reason():
    pool = ("AvgPool2dInt", {"scale_x": 32.0, "scale_o": 32.0, "kernel_shape": (1, 6)})
    sums_of_3_and_4 = int8([[[[3, 0, 0, 0, 0, 0]], [[4, 0, 0, 0, 0, 0]]]])
    (expected,) = expected_outputs(chain(QUANT, pool, shape=(1, 2, 1, 6)), {"x": sums_of_3_and_4})
    assert expected.tolerance.ravel().tolist() == [1, 0]
    assert "exact half" in expected.reasons[0]
    assert expected.difference(int8([0, 1])) is None
    assert expected.difference(int8([1, 0])) == "1 of 2 values differ, by up to 1"


def test_an_input_that_overflows_in_the_trainer_is_in_doubt():
    swish = ("QSwish", {"scale_x": 4.0, "scale_o": 4.0, "platform": "venusA"})
    (expected,) = expected_outputs(chain(("Quant", {"scale_x": 4.0}), swish), {"x": int8([0, 63, 64, -64])})
    assert (expected.tolerance > 2).tolist() == [False, False, True, False]


def test_difference_says_how_many_values_and_how_far():
    expected = Expected("y", Value(int8([10, 20, 30]), 4.0), 1)
    assert expected.difference(int8([[11, 19, 30]])) is None
    assert expected.difference(np.array([2.5, 5, 7.5], np.float32)) is None
    assert expected.difference(int8([10, 22, -128])) == "2 of 3 values differ, by up to 158"
    assert expected.difference(np.array([2.5, 5, np.nan])) == "1 of 3 values differ, by up to inf"
    assert expected.difference(int8([10, 20])) == "2 values where 3 are expected"


def test_weights_behind_a_dequant_of_scale_one_stay_steps():
    x, weights, passed, y = stored("x", int8([8])), stored("w", int8([64])), Tensor("passed"), Tensor("y")
    nodes = [
        Node("artefact", "Dequant", [weights], [passed], {"scale_o": 1.0}),
        Node("layer", "iqMul", [x, passed], [y], {"scale_x": 1.0, "scale_y": 128.0, "scale_o": 1.0}),
    ]
    assert evaluate(Graph(nodes, [], [y]), {})["y"].data.tolist() == [4]
