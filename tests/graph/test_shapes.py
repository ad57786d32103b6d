"""Output shapes against ONNX's own test cases for its operators."""

import warnings
from importlib import import_module

import numpy as np
import onnx
import pytest
from onnx.backend.test.case import node as onnx_cases

from lnnkb.graph.model import constant_tensor
from lnnkb.graph.reader import read_attributes
from lnnkb.graph.shapes import SHAPES, Operands, output_shapes

# A module of cases for each shape function that a standard operator has. Loading all of them would take a minute.
MODULES = (
    "add argmax concat constantofshape conv convtranspose depthtospace expand flatten gather gatherelements gemm "
    "globalaveragepool gru lstm matmul maxpool pad reducemean reducesum relu reshape resize rnn shape slice "
    "spacetodepth split squeeze tile topk transpose unsqueeze upsample where"
)


@pytest.fixture(scope="module")
def cases():
    """ONNX registers a module's cases as it is imported."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for name in MODULES.split():
            import_module(f"{onnx_cases.__name__}.{name}")
    return [case for case in onnx_cases._NodeTestCases if "_expanded" not in case.name]


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def test_every_case_has_the_shapes_that_onnx_expects(matrix, cases):
    wrong, functions = {}, set()
    for case in cases:
        (node,), ((inputs, outputs), *_) = case.model.graph.node, case.data_sets
        arrays = dict(zip(filter(None, node.input), map(as_array, inputs), strict=True))
        tensors = {name: constant_tensor(name, str(x.dtype), x.shape, x.ravel().tolist()) for name, x in arrays.items()}
        operands = Operands([tensors.get(name) for name in node.input], read_attributes(node), len(node.output))
        functions.add(function := matrix.op_types[node.op_type].shape)
        shapes = output_shapes(function, operands)
        found = [shape for shape, name in zip(shapes, node.output, strict=False) if name]
        if found != [as_array(output).shape for output in outputs]:
            wrong[case.name] = found
    assert wrong == {}
    of_standard_operators = {record.shape for name, record in matrix.op_types.items() if onnx.defs.has(name)}
    assert (of_standard_operators & set(SHAPES)) - functions <= {"unknown", "attention"}
