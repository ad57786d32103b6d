"""Reading a family's PyTorch file into calls, so that what is judged is the very text that the user gets.

Nothing is run. The file may hold functions and module classes whose bodies assign, and then return.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any

from lnnkb.calls.expressions import Module, Reader, dotted
from lnnkb.calls.network import Network
from lnnkb.engine.target import Target
from lnnkb.errors import RecordError
from lnnkb.graph.constants import check_dims
from lnnkb.graph.model import Tensor
from lnnkb.preflight.constructs import ConstructGraph

_PREAMBLE = ("import torch", "from torch import nn", "super().__init__()")


@dataclass
class _Instance:
    methods: dict[str, ast.FunctionDef]
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass
class _Sequential:
    steps: Sequence[Any]


def read_network(code: str, target: Target) -> tuple[ConstructGraph, int]:
    """The module that `build()` returns, called on its example; and the number of its weights and biases.

    Every argument after the first is a state, which the output at the same position feeds.
    """
    reader = _FileReader(Network(target))
    try:
        reader.run(ast.parse(code).body)
        module, example = reader.called(reader.named("build"), [], {})
        inputs = example if isinstance(example, tuple) else (example,)
        result = reader.called(module, inputs, {})
        outputs = result if isinstance(result, tuple) else (result,)
        states = {fed.name: kept.name for fed, kept in zip(inputs[1:], outputs[1 : len(inputs)], strict=True)}
    except (SyntaxError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise RecordError(f"it does not build and call a module ({type(error).__name__}: {error})") from None
    graph = reader.built.graph(inputs, outputs)
    graph.states = states
    stored = {it for node in graph.nodes for it in node.reads() if it.constant and it.values is None}
    return graph, sum(prod(tensor.dims or ()) for tensor in stored)


class _FileReader(Reader):
    def __init__(self, network: Network) -> None:
        super().__init__(network, {})
        self.built = network
        self._frames: list[dict[str, Any]] = [{}]

    def named(self, name: str) -> Any:
        for frame in (self._frames[-1], self._frames[0]):
            if name in frame:
                return frame[name]
        raise RecordError(f"{name} is not defined")

    def run(self, body: Sequence[ast.stmt]) -> Any:
        for statement in body:
            match statement:
                case ast.FunctionDef(decorator_list=[]) | ast.ClassDef(decorator_list=[]):
                    self._frames[-1][statement.name] = statement
                case ast.Assign(targets=[target]):
                    self._assign(target, self.value(statement.value))
                case ast.Return(value=ast.expr() as value):
                    return self.value(value)
                case ast.Expr(value=ast.Constant()):
                    pass  # a docstring
                case _ if ast.unparse(statement) not in _PREAMBLE:
                    raise RecordError(f"`{ast.unparse(statement).splitlines()[0]}` is no assignment and no return")
        return None

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name():
                self._frames[-1][target.id] = value
            case ast.Attribute():
                self.value(target.value).attributes[target.attr] = value
            case _:
                raise RecordError(f"`{ast.unparse(target)}` cannot be assigned to")

    def _value(self, node: ast.expr) -> Any:
        name = dotted(node.func) if isinstance(node, ast.Call) else ""
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                return self.named("self").attributes[node.attr]
            case ast.Dict():
                return ast.literal_eval(node)
            case ast.Call() if name == "nn.Sequential":
                return _Sequential([*map(self.value, node.args)])
            case ast.Call() if name == "torch.zeros":
                dims, label = tuple(map(self.value, node.args)), self.built.unique("input")
                check_dims(label, dims)
                return Tensor(label, "float32", dims, dims)
            case ast.Call() if name in self._frames[0] or name.startswith("self."):
                keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
                return self.called(self.value(node.func), [*map(self.value, node.args)], keywords)
        return super()._value(node)

    def called(self, callee: Any, positional: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        match callee:
            case ast.FunctionDef():
                names = [parameter.arg for parameter in callee.args.args]
                defaults = dict(zip(reversed(names), map(self.value, reversed(callee.args.defaults)), strict=False))
                given = dict(zip(names[: len(positional)], positional, strict=True))
                self._frames.append({**defaults, **given, **keywords})
                result = self.run(callee.body)
                self._frames.pop()
                return result
            case ast.ClassDef():
                instance = _Instance({it.name: it for it in callee.body if isinstance(it, ast.FunctionDef)})
                self.called(instance.methods["__init__"], [instance, *positional], keywords)
                return instance
            case _Instance():
                return self.called(callee.methods["forward"], [callee, *positional], keywords)
            case _Sequential():
                (x,) = positional
                for step in callee.steps:
                    x = self.called(step, [x], {})
                return x
            case Module():
                return self.through(callee, *positional)
        raise RecordError(f"{callee!r} is called, and is no module and no function")
