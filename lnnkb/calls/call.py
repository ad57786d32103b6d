"""One PyTorch call, and the means by which a builder writes its constructs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from lnnkb.calls.names import Spelling
from lnnkb.engine.inference import infer, normalise_attributes
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.graph.model import Node, Tensor, constant_tensor

LARGEST_SIZE = 2**31 - 1
Dims = tuple[int, ...]
Result = Tensor | tuple[Tensor, ...]


@dataclass(eq=False)
class ModuleCall:
    """One call of a module whose class is a layer of PyTorch, or derives from one."""

    kind: str
    """That layer, such as `nn.Conv2d`."""
    module: Hashable
    """Equal for all calls of one module."""


@dataclass(eq=False)
class Call:
    spelling: Spelling
    arguments: Mapping[str, Any]
    """By the parameters of the layer's record."""
    operand: Any
    """A tensor; for torch.cat and its like, several."""
    label: str
    """Findings name the call by it. The network makes it unique."""
    target: Target
    keywords: Sequence[str] = ()
    """The arguments that were given by name."""
    marks: set[str] = field(default_factory=set)
    """How it was spelled, as far as Linger cares."""
    modules: list[ModuleCall] = field(default_factory=list)
    """Those within which it is made, the innermost first."""
    stored: Mapping[str, Tensor] = field(default_factory=dict)
    """The real weights by their names, where a module was traced."""
    seen: Sequence[Tensor] = ()
    """The results with their real shapes and types, where a module was traced."""
    origin: Node = field(default_factory=lambda: Node("", "", [], []))
    """The root of all its nodes."""
    nodes: list[Node] = field(default_factory=list)
    members: dict[Node, list[Node]] = field(default_factory=dict)
    results: tuple[Tensor, ...] = ()
    quantizes_input: bool = False
    """Linger quantizes the input of a layer with weights itself, so that one needs no layer before it."""

    @property
    def constants(self) -> Mapping[str, Any]:
        return self.spelling.layer.constants

    @property
    def x(self) -> Tensor:
        return self.tensor(self.operand, "its input")

    @property
    def dims(self) -> tuple[int, ...]:
        return self.x.dims or ()

    def refuse(self, reason: str) -> NoReturn:
        raise UsageError(f"{self.spelling.name}: {reason}")

    def tensor(self, value: Any, role: str) -> Tensor:
        if not isinstance(value, Tensor):
            self.refuse(f"{role} must be a tensor, such as x")
        if value.dims is None:
            self.refuse(f"the shape of {role} cannot be told; ask about the layer before it alone")
        return value

    def require_input(self, ranks: Sequence[int], parameter: str = "", axis: int = 1) -> None:
        """As PyTorch would refuse an input of another rank, or one whose size is not the parameter's."""
        given = ",".join(map(str, self.dims))
        if ranks and len(self.dims) not in ranks:
            self.refuse(f"the input must have {' or '.join(map(str, ranks))} dimensions, batch first, and is {given}")
        if parameter and self.dims[axis] != self.whole(parameter):
            self.refuse(f"{parameter} is {self.whole(parameter)}, but the input {given} has {self.dims[axis]} there")

    def whole(self, name: str, least: int = 1, most: int = LARGEST_SIZE) -> int:
        value = self.arguments[name]
        if not isinstance(value, int) or not least <= value <= most:
            self.refuse(f"{name} must be a whole number from {least} to {most}, not {value!r}")
        return value

    def number(self, name: str) -> float:
        if not isinstance(value := self.arguments[name], int | float):
            self.refuse(f"{name} must be a number, not {value!r}")
        return float(value)

    def sizes(self, name: str, count: int | None = None, least: int = 1) -> tuple[int, ...]:
        """As in PyTorch, one number stands for every axis, and `view(1, -1)` is `view((1, -1))`."""
        given = self.arguments[name]
        value = given[0] if isinstance(given, tuple) and len(given) == 1 else given
        items = value if isinstance(value, tuple) else (value,) * (count or 1)
        if count not in (None, len(items)) or not (items or self.seen):
            self.refuse(f"{name} must be {f'one number or {count}' if count else 'given'}, not {given!r}")
        if not all(isinstance(item, int) and least <= item <= LARGEST_SIZE for item in items):
            self.refuse(f"{name} must hold whole numbers from {least} to {LARGEST_SIZE}, not {value!r}")
        return items

    def axis(self, name: str, added: int = 0) -> int:
        """As it was written, perhaps negative, since the toolchain tells the two apart."""
        rank = len(self.dims) + added
        return self.whole(name, -rank, rank - 1)

    def weights(self, name: str, *shape: int) -> Tensor:
        self.quantizes_input = True
        return self.stored.get(name) or constant_tensor(f"{self.label}.{name}", "float32", shape)

    def constant(self, values: float | Sequence[float], dtype: str = "int64") -> Tensor:
        shape, items = ((len(values),), tuple(values)) if isinstance(values, Sequence) else ((), (values,))
        return constant_tensor(f"{self.label}.{len(self.nodes)}.{dtype}{list(items)}", dtype, shape, items)

    def operand_for(self, value: Any, role: str) -> Tensor:
        return self.constant(float(value), "float32") if isinstance(value, int | float) else self.tensor(value, role)

    def add(self, op_type: str, *inputs: Tensor | None, **attributes: Any) -> Tensor:
        return self.add_several(op_type, inputs, attributes, 1)[0]

    def add_several(
        self, op_type: str, inputs: Sequence[Tensor | None], attributes: dict[str, Any], count: int
    ) -> tuple[Tensor, ...]:
        outputs = self.write(op_type, inputs, attributes, [None] * count)
        has_shape = self.target.operator(op_type).record.shape != "unknown" and not self.seen
        if has_shape and any(tensor.dims is None or min(tensor.dims, default=1) < 1 for tensor in outputs):
            shapes = (",".join(map(str, given.dims or ())) for given in inputs if given and not given.constant)
            self.refuse(f"these arguments do not fit an input of {' and '.join(shapes)}")
        return outputs

    def write(
        self, op_type: str, inputs: Sequence[Tensor | None], attributes: dict[str, Any], shapes: Sequence[Dims | None]
    ) -> tuple[Tensor, ...]:
        """One construct, with a result for each of `shapes`. Those that are None are inferred."""
        name = f"{self.label}/{op_type}_{len(self.nodes)}"
        outputs = [Tensor(f"{name}.{index}", "float32", shape, shape) for index, shape in enumerate(shapes)]
        node = Node(self.label, op_type, list(inputs), outputs, attributes, origin=self.origin)
        node.marks, self.origin.op_type = frozenset(self.marks), op_type
        if None in shapes:
            normalise_attributes(node, self.target)
            infer(node, self.target)
        for tensor in outputs:
            tensor.shape, tensor.producer, tensor.constant = tensor.true_shape, node, False
        self.nodes.append(node)
        return tuple(outputs)

    def as_one(self, op_type: str, result: Tensor) -> Tensor:
        """Linger takes the nodes so far for one construct. An export holds them only where that stays in float."""
        members = list(self.nodes)
        self.write(op_type, [self.x], {}, [self.dims])
        self.nodes[-1].outputs, self.members[self.nodes[-1]] = [result], members
        return result


Builder = Callable[[Call], Result]
BUILDERS: dict[str, Builder] = {}


def builder(function: Builder) -> Builder:
    BUILDERS[function.__name__] = function
    return function
