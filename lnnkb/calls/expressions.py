"""Reading PyTorch expressions into calls: a user's question, or a record's `same_as`. Nothing is ever run."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Protocol

from lnnkb.calls.call import Call, Dims, ModuleCall
from lnnkb.calls.names import Spelling, layer_named, spelling_of, spellings, usual_form
from lnnkb.calls.signatures import bind
from lnnkb.errors import RecordError, UsageError
from lnnkb.graph.model import Tensor
from lnnkb.records.models.layer import Layer

if TYPE_CHECKING:
    from lnnkb.calls.call import Result
    from lnnkb.engine.target import Target

NAMESPACES = ("torch", "nn", "F", "functional", "Tensor")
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


class Calls(Protocol):
    """Where a reader puts the calls that it meets."""

    target: Target
    calls: list[Call]

    def add(self, call: Call, outer: Call | None = None) -> Result: ...


class Reader:
    def __init__(self, network: Calls, scope: Mapping[str, Any], outer: Call | None = None) -> None:
        """`scope` gives names their values. With `outer`, what is read is a part of that call."""
        self.network, self._scope, self._outer, self._depth = network, scope, outer, 0

    def named(self, name: str) -> Any:
        if name not in self._scope:
            raise RecordError(f"a record's expression reads {name}, which is no parameter of its layer")
        return self._scope[name]

    def shaped(self, tensor: Tensor, ordinary: Dims = ()) -> Tensor:
        """Called before a tensor's shape is read, with the shape that is usual there."""
        return tensor

    def value(self, node: ast.expr) -> Any:
        self._depth += 1
        try:
            if self._depth > _MOST_NESTING:
                raise UsageError(f"a call may be nested {_MOST_NESTING} deep at most")
            return self._value(node)
        finally:
            self._depth -= 1

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() | None) if abs(_size_of(node.value)) < 1e18:
                return node.value
            case ast.Constant() if node.value is ...:
                return ...
            case ast.Tuple() | ast.List():
                return tuple(map(self.value, node.elts))
            case ast.Name():
                return self.named(node.id)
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
                return self.shaped(tensor).dims
            case ast.Attribute() if dotted(node).startswith("torch."):
                return node.attr  # a dtype
            case ast.Call():
                return self._call(node)
        raise UsageError(f"`{ast.unparse(node)}` cannot be read; write numbers, tuples and calls of PyTorch layers")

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
            if index == 0 and any(call.spelling.layer.function == "recurrent" for call in self.network.calls[-1:]):
                return whole
            return self._apply(self._spelling("Tensor.__getitem__"), [whole, index])
        return _picked(whole, index, node)

    def _call(self, node: ast.Call) -> Any:
        name = dotted(node.func)
        receiver: list[Any] = []
        if isinstance(node.func, ast.Attribute) and name.partition(".")[0] not in NAMESPACES:
            name, receiver = f"Tensor.{node.func.attr}", [self.value(node.func.value)]
        module = None if name else self.value(node.func)
        positional = [*receiver, *map(self.value, node.args)]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if isinstance(module, Module) and len(positional) == 1 and not keywords:
            return self.through(module, positional[0])
        if isinstance(module, Module) and len(positional) == 2 and module.steps[0][0].layer.function == "recurrent":
            spelling, arguments = module.steps[0]
            return self.applied(spelling, {**arguments, "state": tuple(_tensors_in(positional[1]))}, positional[0])
        if not name:
            raise UsageError(f"`{ast.unparse(node)}`: a module is applied to one tensor, as in nn.ReLU()(x)")
        if name == "Tensor.size" and isinstance(positional[0], Tensor):
            return _picked(self.shaped(positional[0]).dims, positional[1] if positional[1:] else slice(None), node)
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
            positional = [self.value(ast.parse(spelling.layer.operand, mode="eval").body), *positional]
        return self._apply(spelling, positional, keywords)

    def _spelling(self, name: str) -> Spelling:
        matrix, name = self.network.target.matrix, usual_form(name)
        # Without its namespace, as after `from torch.nn import Conv2d`; or as the in-place form.
        if found := spelling_of(matrix, name, f"nn.{name}", f"F.{name}", f"torch.{name}", name.removesuffix("_")):
            return found
        alike = layer_named(matrix, name)
        close = [alike.name] if alike else get_close_matches(name, spellings(matrix), n=3)
        hint = f"did you mean {', '.join(close)}?" if close else "export the network, and run `lnnkb check` on it"
        raise UsageError(f"no record describes a call of {name}; {hint}")

    def _arguments(self, spelling: Spelling, positional: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        arguments = bind(spelling, positional, keywords)
        if spelling.is_module and (names := [it.name for it in _tensors_in(tuple(arguments.values()))]):
            raise UsageError(f"{spelling.name}: write the value of {names[0]}; the call is read, and never run")
        return arguments

    def through(self, module: Module, x: Any) -> Any:
        for spelling, arguments in module.steps:
            x = self.applied(spelling, arguments, x)
        return x

    def _apply(self, spelling: Spelling, positional: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Any:
        return self.applied(spelling, self._arguments(spelling, positional[1:], keywords), positional[0], [*keywords])

    def applied(
        self,
        spelling: Spelling,
        arguments: Mapping[str, Any],
        operand: Any,
        keywords: Sequence[str] = (),
        label: str = "",
    ) -> Any:
        for tensor in _tensors_in((operand, *arguments.values())):
            self.shaped(tensor, ordinary_input(spelling.layer, arguments))
        call = Call(spelling, arguments, operand, label or spelling.last_part.strip("_"), self.network.target, keywords)
        call.modules = [ModuleCall(spelling.name, call)] if spelling.is_module else []
        result = self.network.add(call, self._outer)
        return result[0] if spelling.layer.function == "recurrent" and isinstance(result, tuple) else result


def dotted(node: ast.expr) -> str:
    """`torch.nn.ReLU`, if the node is just such a name."""
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _picked(whole: Any, index: Any, node: ast.expr) -> Any:
    try:
        return whole[index]
    except (TypeError, LookupError, ValueError):
        raise UsageError(f"`{ast.unparse(node)}` names no item") from None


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
