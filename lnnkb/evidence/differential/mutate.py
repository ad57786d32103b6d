"""Damaging a model in one small way, as an edit by hand, a graph tool or another exporter might."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import onnx
from onnx import AttributeProto, NodeProto, TensorProto, helper, numpy_helper

from lnnkb.engine.options import PackerOptions
from lnnkb.evidence.differential.draw import Drawing

T = TypeVar("T")
# Large enough to pass every limit, and small enough that the packer cannot exhaust the machine's memory.
_NUMBERS = (-100, -5, -2, -1, 0, 0, 1, 2, 3, 4, 5, 7, 16, 32, 100, 300)
_SCALES = (0.0, -32.0, 0.5, 3.0, 1e-12, 1e12, float("inf"), float("nan"))
_DIMENSION_NAMES = ("t", "batch_size", "seq-len", "time steps", "1x", "lambda", "floor", "Max", "N", "帧", "t" * 40)
_TENSOR_NAMES = ("Scale_1", "a b", "a:0", "特征", "n" * 70, "n" * 300, " ", "0", "params")
_DTYPES = ("int8", "uint8", "int16", "int32", "int64", "float16", "float32", "float64", "bool")
_FOREIGN_ATTRIBUTES: dict[str, Sequence[Any]] = {
    "auto_pad": ("SAME_UPPER", "VALID", "NOTSET"),
    "ceil_mode": (1,),
    "count_include_pad": (0, 1),
    "dilations": ([2, 2], [1]),
    "output_shape": ([8, 8],),
    "allowzero": (1,),
    "axis": (0, -1),
    "layout": (1, "NHWC"),
    "storage_order": (1,),
    "comment": ("text", ["a", "b"], 1.5),
}
_OP_TYPES = ("Relu", "Flatten", "Transpose", "Squeeze", "Identity", "Quant", "Dequant", "Requant", "iqAdd", "Concat")


class _Inapplicable(Exception):
    """The model lacks what the mutation changes."""


@dataclass
class _Mutant:
    graph: onnx.GraphProto
    options: PackerOptions
    chance: random.Random

    def pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise _Inapplicable
        return self.chance.choice(choices)

    def node(self) -> NodeProto:
        """Each operator is as likely as any other, however often the model has it."""
        op_type = self.pick(sorted({node.op_type for node in self.graph.node} - {"Constant"}))
        return self.pick([node for node in self.graph.node if node.op_type == op_type])

    def attribute(self, *types: int) -> AttributeProto:
        return self.pick([found for found in self.node().attribute if not types or found.type in types])

    def constant(self) -> TensorProto:
        stored = {tensor.name: tensor for tensor in self.graph.initializer}
        stored |= {node.output[0]: node.attribute[0].t for node in self.graph.node if node.op_type == "Constant"}
        return self.pick([stored[name] for name in self.node().input if name in stored])

    def computed(self) -> str:
        return self.pick(self.node().output)

    def any_tensor(self) -> str:
        return self.pick([name for name in self.node().input if name])

    def input_dims(self) -> Any:
        return self.pick(self.graph.input).type.tensor_type.shape.dim

    def add_output(self, name: str) -> None:
        self.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def resize(self, items: MutableSequence[Any]) -> None:
        if self.chance.random() < 0.5:
            del items[self.pick(range(len(items)))]
        else:
            items.append(self.pick(items))


_MUTATIONS: list[Callable[[_Mutant], None]] = []


def _mutation(weight: int) -> Callable[[Callable[[_Mutant], None]], None]:
    return lambda function: _MUTATIONS.extend([function] * weight)


def mutate(case: Drawing) -> Drawing:
    """A damaged copy. The same seed and model always give the same one."""
    chance = random.Random(f"mutant {case.seed}")
    while True:
        (model := onnx.ModelProto()).CopyFrom(case.model)
        mutant, mutation = _Mutant(model.graph, case.options, chance), chance.choice(_MUTATIONS)
        try:
            mutation(mutant)
        except _Inapplicable:
            continue
        if model != case.model or mutant.options != case.options:
            network = f"{case.network} with {mutation.__name__.strip('_').replace('_', ' ')}"
            return replace(case, network=network, model=model, options=mutant.options)


def _store(tensor: TensorProto, values: Any) -> None:
    tensor.CopyFrom(numpy_helper.from_array(np.asarray(values), tensor.name))


def _name_lists(graph: onnx.GraphProto) -> Iterator[MutableSequence[str]]:
    for node in graph.node:
        yield from (node.input, node.output)


@_mutation(1)
def _nodes_swapped(mutant: _Mutant) -> None:
    first, second, held = mutant.node(), mutant.pick(mutant.graph.node), NodeProto()
    held.CopyFrom(first)
    first.CopyFrom(second)
    second.CopyFrom(held)


@_mutation(2)
def _a_node_bypassed(mutant: _Mutant) -> None:
    node = mutant.node()
    for reader in mutant.graph.node:
        reader.input[:] = [mutant.pick(node.input[:1]) if name == node.output[0] else name for name in reader.input]


@_mutation(1)
def _a_dead_node(mutant: _Mutant) -> None:
    (dead := mutant.graph.node.add()).CopyFrom(mutant.pick(mutant.graph.node[:-1]))
    dead.name, dead.output[:] = "dead", [f"dead.{name}" for name in dead.output]
    if mutant.chance.random() < 0.5:
        dead.attribute.add(name="unused", type=AttributeProto.INTS)


@_mutation(2)
def _another_operator(mutant: _Mutant) -> None:
    mutant.node().op_type = mutant.pick([*_OP_TYPES, *(node.op_type for node in mutant.graph.node)])


@_mutation(1)
def _a_node_renamed(mutant: _Mutant) -> None:
    other = mutant.node()
    mutant.node().name = mutant.pick(["", other.name, other.name, other.output[0], *_TENSOR_NAMES])


@_mutation(2)
def _a_tensor_renamed(mutant: _Mutant) -> None:
    graph = mutant.graph
    old, new = mutant.pick([mutant.any_tensor(), graph.output[0].name]), mutant.pick(_TENSOR_NAMES)
    for names in _name_lists(graph):
        names[:] = [new if name == old else name for name in names]
    named: list[Any] = [*graph.input, *graph.output, *graph.initializer]
    for value in named:
        value.name = new if value.name == old else value.name


@_mutation(3)
def _a_further_output(mutant: _Mutant) -> None:
    ends = [value.name for value in (*mutant.graph.input, *mutant.graph.output)]
    mutant.add_output(mutant.pick([mutant.any_tensor(), mutant.computed(), mutant.pick(ends)]))


@_mutation(1)
def _a_further_input(mutant: _Mutant) -> None:
    name = mutant.pick(["unused", *(tensor.name for tensor in mutant.graph.initializer[:1])])
    mutant.graph.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 4]))


@_mutation(2)
def _a_cut(mutant: _Mutant) -> None:
    names = tuple(dict.fromkeys(mutant.computed() for _ in range(mutant.pick([1, 1, 2]))))
    if mutant.chance.random() < 0.2:
        names = (*names, mutant.graph.output[0].name)
    cut: dict[str, Any] = {mutant.pick(["inputs", "outputs"]): names}
    mutant.options = replace(mutant.options, **cut)


@_mutation(3)
def _a_named_dimension(mutant: _Mutant) -> None:
    dim, name = mutant.pick(mutant.input_dims()), mutant.pick(_DIMENSION_NAMES[: mutant.pick([1, None])])
    size, dim.dim_param = dim.dim_value or 8, name
    bounds = mutant.pick([(1, size, 1), (size, size, 1), (size, 2 * size, size), (-(-size // 2), size, 1)])
    mutant.options = replace(mutant.options, dynamic_shape={**mutant.options.dynamic_shape, name: bounds})


@_mutation(3)
def _another_input_size(mutant: _Mutant) -> None:
    dim = mutant.pick(mutant.input_dims())
    dim.dim_value = mutant.pick([-1, 0, 1, 2, 3, dim.dim_value + 1, dim.dim_value * 2])


@_mutation(2)
def _another_input_rank(mutant: _Mutant) -> None:
    dims = mutant.input_dims()
    if mutant.chance.random() < 0.5:
        del dims[mutant.pick(range(len(dims)))]
    else:
        dims.insert(mutant.pick([0, len(dims)]), onnx.TensorShapeProto.Dimension(dim_value=1))


@_mutation(1)
def _another_input_type(mutant: _Mutant) -> None:
    element_type = mutant.pick(range(TensorProto.BFLOAT16 + 2))
    mutant.pick(mutant.graph.input).type.tensor_type.elem_type = element_type


@_mutation(4)
def _an_attribute_dropped(mutant: _Mutant) -> None:
    attributes = mutant.node().attribute
    del attributes[mutant.pick(range(len(attributes)))]


@_mutation(2)
def _an_attribute_added(mutant: _Mutant) -> None:
    node = mutant.node()
    name = mutant.pick([name for name in _FOREIGN_ATTRIBUTES if all(name != given.name for given in node.attribute)])
    node.attribute.append(helper.make_attribute(name, mutant.pick(_FOREIGN_ATTRIBUTES[name])))


@_mutation(8)
def _another_attribute_value(mutant: _Mutant) -> None:
    attribute = mutant.attribute()
    if attribute.ints:
        attribute.ints[mutant.pick(range(len(attribute.ints)))] = mutant.pick(_NUMBERS)
    elif attribute.type == AttributeProto.INT:
        attribute.i = mutant.pick(_NUMBERS)
    elif attribute.type == AttributeProto.FLOAT:
        attribute.f = mutant.pick(_SCALES)
    elif attribute.type == AttributeProto.STRING:
        attribute.s = mutant.pick([b"", b"other", attribute.s.upper(), attribute.s.lower()])


@_mutation(4)
def _another_list_length(mutant: _Mutant) -> None:
    values = mutant.attribute(AttributeProto.INTS).ints
    for _ in range(mutant.pick([1, 1, 2])):
        mutant.resize(values)


@_mutation(2)
def _another_attribute_type(mutant: _Mutant) -> None:
    attribute = mutant.attribute(AttributeProto.INT, AttributeProto.FLOAT, AttributeProto.INTS)
    value = helper.get_attribute_value(attribute)
    if isinstance(value, list):
        forms = [*value[:1], [float(item) for item in value] or 0]
    else:
        forms = [[value], float(value) if isinstance(value, int) else 32]
    attribute.CopyFrom(helper.make_attribute(attribute.name, mutant.pick(forms)))


@_mutation(3)
def _another_operand_count(mutant: _Mutant) -> None:
    mutant.resize(mutant.node().input)


@_mutation(3)
def _another_operand(mutant: _Mutant) -> None:
    names = mutant.node().input
    index, other = mutant.pick(range(len(names))), mutant.pick(range(len(names)))
    if index != other:
        names[index], names[other] = names[other], names[index]
    else:
        names[index] = mutant.pick(["", mutant.any_tensor(), mutant.any_tensor()])


@_mutation(1)
def _another_result_count(mutant: _Mutant) -> None:
    names = mutant.node().output
    if len(names) > 1 and mutant.chance.random() < 0.5:
        del names[-1]
    else:
        names.append(mutant.pick(["", "extra"]))


@_mutation(1)
def _a_constant_without_data(mutant: _Mutant) -> None:
    tensor = mutant.constant()
    tensor.CopyFrom(TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type))
    tensor.int32_data.extend([1] * mutant.pick([0, 0, 1]))


@_mutation(5)
def _another_constant_shape(mutant: _Mutant) -> None:
    values = numpy_helper.to_array(tensor := mutant.constant())
    shape = list(values.shape)
    if shape and mutant.chance.random() < 0.5:
        axis = mutant.pick(range(len(shape)))
        shape[axis] = mutant.pick([0, 1, shape[axis] + 1, max(shape[axis] - 1, 0), shape[axis] * 2])
    else:
        shape = mutant.pick([[1, *shape], [*shape, 1], shape[1:], shape[:-1], [values.size], shape[::-1]])
    _store(tensor, np.resize(values, shape))


@_mutation(2)
def _another_constant_type(mutant: _Mutant) -> None:
    tensor = mutant.constant()
    with np.errstate(all="ignore"):
        _store(tensor, numpy_helper.to_array(tensor).astype(mutant.pick(_DTYPES)))


@_mutation(3)
def _another_index(mutant: _Mutant) -> None:
    values = numpy_helper.to_array(tensor := mutant.constant()).copy()
    if values.dtype != np.int64:
        raise _Inapplicable
    values.flat[mutant.pick(range(values.size))] = mutant.pick(_NUMBERS)
    _store(tensor, values)
