"""From the syntax of a call to the float graph that PyTorch would export for it."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from lnnkb.engine.target import Target
from lnnkb.errors import RecordError, UsageError
from lnnkb.graph.constants import check_dims
from lnnkb.graph.model import Tensor
from lnnkb.queries.builders import BUILDERS, Application
from lnnkb.queries.names import Spelling, layer_named, op_types_named, spellings, usual_form
from lnnkb.queries.syntax import bind, dotted, parse_call
from lnnkb.records.models.layer import Layer

Dims = tuple[int, ...]
NAMESPACES = ("torch", "nn", "F", "functional", "Tensor")
_ANY_ARGUMENTS = Layer(names=[], parameters="*others, **options", function="pathless", input=[1, 64])
_MOST_LAYERS = 200
_MOST_NESTING = 60
# For numbers, and the layer that it is between tensors.
_OPERATORS: dict[type[ast.operator], tuple[Callable[[Any, Any], Any] | None, str]] = {
    ast.Add: (operator.add, "Tensor.add"),
    ast.Sub: (operator.sub, "Tensor.sub"),
    ast.Mult: (operator.mul, "Tensor.mul"),
    ast.Div: (operator.truediv, "Tensor.div"),
    ast.FloorDiv: (operator.floordiv, "Tensor.div"),
    ast.Pow: (None, "Tensor.pow"),
    ast.MatMult: (None, "Tensor.matmul"),
}


@dataclass(frozen=True)
class Module:
    """Layers that have their arguments and wait for an input; several for an nn.Sequential."""

    steps: tuple[tuple[Spelling, Mapping[str, Any]], ...]


class Tracer:
    def __init__(self, target: Target, shapes: Sequence[Dims]) -> None:
        """Tensors take the shapes in the order in which the call names them, and the last shape repeats.

        Without any, the input gets the shape that the first layer's record calls ordinary.
        """
        self.target, self.shapes = target, list(shapes)
        self.inputs: dict[str, Tensor] = {}
        self.applications: list[Application] = []
        self.calls: list[Application] = []
        """Those that the user wrote, without what `same_as` made of them."""
        self._scope: Mapping[str, Any] | None = None
        self._depth = 0

    def trace(self, text: str) -> tuple[Tensor, ...]:
        """The outputs."""
        result = self.value(parse_call(text))
        if isinstance(result, Module):
            result = self._through(result, self._input("x"))
        outputs = result if isinstance(result, tuple) else (result,)
        if not (self.calls and outputs and all(isinstance(output, Tensor) for output in outputs)):
            raise UsageError(f"{text!r} applies no layer to a tensor; write a call such as 'nn.Conv2d(16, 32, 3)'")
        if len(self.shapes) > len(self.inputs):
            raise UsageError(f"--input is given {len(self.shapes)} times, and the call reads {', '.join(self.inputs)}")
        return outputs

    def value(self, node: ast.expr) -> Any:
        self._depth += 1
        try:
            if self._depth > _MOST_NESTING:
                raise UsageError(f"a call may be nested {_MOST_NESTING} deep at most")
            return self._value(node)
        finally:
            self._depth -= 1

    def value_in(self, node: ast.expr, scope: Mapping[str, Any]) -> Any:
        """For an expression from a record, whose names are a layer's parameters."""
        outer, self._scope = self._scope, scope
        try:
            return self.value(node)
        finally:
            self._scope = outer

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() | None) if abs(_size_of(node.value)) < 1e18:
                return node.value
            case ast.Constant() if node.value is ...:
                return ...
            case ast.Tuple() | ast.List():
                return tuple(map(self.value, node.elts))
            case ast.Name():
                return self._scope[node.id] if self._scope and node.id in self._scope else self._input(node.id)
            case ast.UnaryOp(op=ast.USub()):
                value = self.value(node.operand)
                return -value if isinstance(value, int | float) else self._apply(self._spelling("torch.neg"), [value])
            case ast.BoolOp(op=ast.Or()):
                return next(filter(None, map(self.value, node.values)), None)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return self._arithmetic(node)
            case ast.Slice():
                bounds = [part and self.value(part) for part in (node.lower, node.upper, node.step)]
                if all(isinstance(bound, int | None) for bound in bounds):
                    return slice(*bounds)
            case ast.Subscript():
                return self._item(node)
            case ast.Attribute(attr="shape") if isinstance(tensor := self.value(node.value), Tensor):
                return self._shaped(tensor).dims
            case ast.Attribute() if dotted(node).startswith("torch."):
                return node.attr  # a dtype
            case ast.Call():
                return self._call(node)
        raise UsageError(f"`{ast.unparse(node)}` cannot be read; write numbers, tuples and calls of PyTorch layers")

    def _input(self, name: str) -> Tensor:
        return self.inputs.setdefault(name, Tensor(name, "float32"))

    def _shaped(self, tensor: Tensor, ordinary: Dims = ()) -> Tensor:
        """An input gets its shape when a layer first reads it, since a name may also stand for weights."""
        if tensor.shape is None and not tensor.producer:
            if not (self.shapes or ordinary):
                raise UsageError(f"the call reads the shape of {tensor.name}; give it with --input, as in 1,16,32,32")
            self.shapes = self.shapes or [ordinary]
            position = list(self.inputs).index(tensor.name)
            tensor.shape = tensor.true_shape = self.shapes[min(position, len(self.shapes) - 1)]
            check_dims(tensor.name, tensor.shape)
        return tensor

    def _arithmetic(self, node: ast.BinOp) -> Any:
        compute, name = _OPERATORS[type(node.op)]
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(left, Tensor) or isinstance(right, Tensor):
            return self._apply(self._spelling(name), [left, right])
        numbers = all(isinstance(it, int | float) and abs(it) < 1e18 for it in (left, right))
        if compute and numbers and (right or name != "Tensor.div"):
            return compute(left, right)
        raise UsageError(f"`{ast.unparse(node)}` is not arithmetic that a call may hold; write its value")

    def _item(self, node: ast.Subscript) -> Any:
        whole, index = self.value(node.value), self.value(node.slice)
        if isinstance(whole, Tensor):
            # A recurrent layer returns a pair, and its sequence is what is traced.
            if index == 0 and self.calls and self.calls[-1].spelling.layer.function == "recurrent":
                return whole
            return self._apply(self._spelling("Tensor.__getitem__"), [whole, index])
        try:
            return whole[index]
        except (TypeError, LookupError, ValueError):
            raise UsageError(f"`{ast.unparse(node)}` names no item") from None

    def _call(self, node: ast.Call) -> Any:
        name = dotted(node.func)
        receiver: list[Any] = []
        if isinstance(node.func, ast.Attribute) and name.partition(".")[0] not in NAMESPACES:
            name, receiver = f"Tensor.{node.func.attr}", [self.value(node.func.value)]
        module = None if name else self.value(node.func)
        positional = [*receiver, *map(self.value, node.args)]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if isinstance(module, Module) and len(positional) == 1 and not keywords:
            return self._through(module, positional[0])
        if isinstance(module, Module) and len(positional) == 2 and module.steps[0][0].layer.function == "recurrent":
            spelling, arguments = module.steps[0]
            return self.applied(spelling, {**arguments, "state": tuple(_tensors_in(positional[1]))}, positional[0])
        if not name:
            raise UsageError(f"`{ast.unparse(node)}`: a module is applied to one tensor, as in nn.ReLU()(x)")
        if name == "Tensor.size" and isinstance(positional[0], Tensor):
            index = node.args[0] if node.args else ast.Slice()
            return self.value_in(ast.Subscript(ast.Name("shape"), index), {"shape": self._shaped(receiver[0]).dims})
        if name.rpartition(".")[2] == "Sequential":
            if not all(isinstance(step, Module) for step in positional):
                raise UsageError("nn.Sequential takes modules, such as nn.ReLU()")
            return Module(tuple(step for inner in positional for step in inner.steps))
        spelling = self._spelling(name)
        if spelling.is_module:
            return Module(((spelling, self._arguments(spelling, positional, keywords)),))
        for first in ("input", "tensors"):
            positional = [keywords.pop(first), *positional] if first in keywords else positional
        if not (positional and _tensors_in(positional[0])):
            positional = [self.value(parse_call(spelling.layer.operand)), *positional]
        return self._apply(spelling, positional, keywords)

    def _spelling(self, name: str) -> Spelling:
        matrix, name = self.target.matrix, usual_form(name)
        known = spellings(matrix)
        # Without its namespace, as after `from torch.nn import Conv2d`; or as the in-place form.
        for candidate in (name, f"nn.{name}", f"F.{name}", f"torch.{name}", name.removesuffix("_")):
            if candidate in known:
                return known[candidate]
        for op_type in op_types_named(matrix, name)[:1] if "." in name else ():
            if not any(claim.path in ("end-to-end", "decomposition") for claim in matrix.op_types[op_type].claims):
                return Spelling(name, _ANY_ARGUMENTS.replaced(names=[name], constants={"op": op_type}))
        alike = layer_named(matrix, name)
        close = [alike.name] if alike else get_close_matches(name, known, n=3)
        hint = f"did you mean {', '.join(close)}?" if close else "export the network, and run `lnnkb check` on it"
        raise UsageError(f"no record describes a call of {name}; {hint}")

    def _arguments(self, spelling: Spelling, positional: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        arguments = bind(spelling, positional, keywords)
        if spelling.is_module and (names := [it.name for it in _tensors_in(tuple(arguments.values()))]):
            raise UsageError(f"{spelling.name}: write the value of {names[0]}; the call is read, and never run")
        return arguments

    def _through(self, module: Module, x: Any) -> Any:
        for spelling, arguments in module.steps:
            x = self.applied(spelling, arguments, x)
        return x

    def _apply(self, spelling: Spelling, positional: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Any:
        taken = spelling.layer.keywords
        marks = {"keywords"} if taken is not None and keywords.keys() - taken else set()
        return self.applied(spelling, self._arguments(spelling, positional[1:], keywords), positional[0], marks=marks)

    def applied(
        self,
        spelling: Spelling,
        arguments: Mapping[str, Any],
        operand: Any,
        label: str = "",
        marks: Set[str] = frozenset(),
    ) -> Any:
        if len(self.applications) >= _MOST_LAYERS:
            raise UsageError(f"a call may hold {_MOST_LAYERS} layers at most; export the network, and check that")
        layer = spelling.layer
        for tensor in _tensors_in((operand, *arguments.values())):
            self._shaped(tensor, ordinary_input(layer, arguments))
        # What a record's expression calls is named after the layer that the user wrote.
        stem = label or (self.calls[-1].spelling if self._scope and self.calls else spelling).last_part.strip("_")
        earlier = sum(it.label.partition(" #")[0] == stem for it in self.applications)
        spelled = {*marks, *filter(None, [layer.marks.get(spelling.name)])}
        spelled |= {"in-place"} if arguments.get("inplace") else set()
        unique = f"{stem} #{earlier + 1}" if earlier else stem
        application = Application(spelling, arguments, operand, unique, self.target, spelled)
        if not (label or self._scope):
            self.calls.append(application)
        if layer.same_as:
            return self.value_in(parse_call(layer.same_as), {**arguments, "x": operand})
        if layer.function not in BUILDERS:
            raise RecordError(f"layers/{spelling.family}.yaml: there is no builder {layer.function!r}")
        self.applications.append(application)
        return BUILDERS[layer.function](application)


def ordinary_input(layer: Layer, arguments: Mapping[str, Any]) -> Dims:
    """A parameter that is no size counts as 1 here, and its builder then names it."""
    values = [arguments.get(size) if isinstance(size, str) else size for size in layer.input]
    sizes = [size for value in values for size in (value if isinstance(value, tuple) else (value,))]
    return tuple(size if isinstance(size, int) and size > 0 else 1 for size in sizes)


def _tensors_in(value: Any) -> list[Tensor]:
    if isinstance(value, tuple):
        return [tensor for item in value for tensor in _tensors_in(item)]
    return [value] if isinstance(value, Tensor) else []


def _size_of(constant: object) -> float:
    return constant if isinstance(constant, int | float) else 0
