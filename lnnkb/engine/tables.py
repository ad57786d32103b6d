"""The runtime's own tables, which it asks the firmware for beside the packer's plan. They lie in PSRAM."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from lnnkb.engine.allocation import Request
from lnnkb.graph.model import Dynamic, Graph, Tensor
from lnnkb.records.arithmetic import align

if TYPE_CHECKING:
    from lnnkb.records.models.release import Tables

_STEP = 16
"""Each table, and each part of an operator's entry, is padded to this."""
_NUMBER, _SCALAR, _AXIS_NAME = 4, 8, 32
# The scalars of a size's formula, and the bytes of its steps. The last is that of a strided window, rounded up.
_AXIS, _ROUNDED_AXIS, _ONE_STEP, _ANY_FORMULA = (1, 0), (6, 56), (2, 20), (8, 96)


@dataclass(frozen=True)
class SizeProgram:
    """How a package computes its sizes from the dynamic axes."""

    bytes: int
    scalars: int = 0
    sizes: int = 0
    input_sizes: int = 0


@dataclass(frozen=True)
class Contents:
    """What a package holds, as far as the tables grow with it."""

    memories: int
    tensors: int
    inputs: int
    outputs: int
    name_bytes: int
    operator_types: int
    operator_bytes: int
    transfers: int
    program: SizeProgram


def table_bytes(contents: Contents, sizes: Mapping[Any, int]) -> int:
    """The sum of the three blocks that tGetMemoryPlan asks for, given the sizes of the runtime's structures."""
    ports, program = contents.inputs + contents.outputs, contents.program
    held_twice = (contents.memories * sizes["memory"], contents.tensors * sizes["tensor"])
    model = (
        *(sizes["model"], *held_twice, ports * _NUMBER, ports * contents.name_bytes, contents.inputs * sizes["shape"]),
        *(contents.operator_types * sizes["operator_type"], contents.operator_bytes, sizes["size_program"]),
        *(sizes["name_list"], sizes["transfer_list"], contents.transfers * sizes["transfer"]),
    )
    executor = (sizes["executor"], *held_twice, program.scalars * _SCALAR, sizes["transfer_queue"])
    inference = (sizes["size_graph"], program.bytes, program.sizes * _NUMBER, program.input_sizes * _NUMBER)
    return sum(align(size, _STEP) for size in (*model, *executor, *inference))


class Step(NamedTuple):
    """A node of the package."""

    operator: str
    has_workspace: bool
    is_prefetched: bool


def predict_contents(
    graph: Graph, steps: Iterable[Step], requests: Mapping[str, Sequence[Request]], tables: Tables
) -> Contents:
    """`requests` are the plan's buffers, by memory."""
    operator_bytes = transfers = 0
    operators = set()
    for node, step in zip(graph.nodes, steps, strict=True):
        operands = len([*node.reads()]) + len(node.outputs) + step.has_workspace + step.is_prefetched
        operator_bytes += tables.operator_bytes.get(step.operator, _STEP) + align(operands * _NUMBER, _STEP)
        operators.add(step.operator)
        transfers += step.is_prefetched
    buffers = sum(request.kind != "activations" for listed in requests.values() for request in listed)
    memories = 1 + sum(map(bool, requests.values()))  # the parameters are one more
    longest = max((len(tensor.name) for tensor in (*graph.inputs, *graph.outputs)), default=0)
    return Contents(
        memories,
        len([*graph.tensors()]) + buffers,
        len(graph.inputs),
        len(graph.outputs),
        align(longest + 1, _STEP),
        len(operators),
        operator_bytes,
        transfers,
        # In a static package the runtime takes the list of names for the program, and the simulator's size of that.
        _size_program(graph) or SizeProgram(tables.simulator["name_list"]),
    )


def _size_program(graph: Graph) -> SizeProgram | None:
    """The packer stores each different size as the tree of its formula, of which only the kind is known here."""

    def varying(tensors: Iterable[Tensor]) -> list[Dynamic]:
        return [size for tensor in tensors for size in tensor.shape or () if isinstance(size, Dynamic)]

    given, sizes = varying(graph.inputs), varying(tensor for tensor in graph.tensors() if not tensor.constant)
    if not (axes := {size.elsewhere: size for size in given}):
        return None
    trees = [_AXIS if axis - axis.below == 1 else _ROUNDED_AXIS for axis in axes.values()]
    for size in {size.elsewhere: size for size in sizes if size.elsewhere not in axes}.values():
        simple = any(_is_one_step(int(size), size.below, int(axis), axis.below) for axis in axes.values())
        trees.append(_ONE_STEP if simple else _ANY_FORMULA)
    scalars, steps = map(sum, zip(*trees, strict=True))
    listed = len(axes) * (_NUMBER + _AXIS_NAME) + len(sizes) * _NUMBER
    return SizeProgram(_STEP + listed + scalars * _SCALAR + steps, scalars, len(sizes), len(given))


def _is_one_step(size: int, size_below: int, axis: int, axis_below: int) -> bool:
    """Whether it is a multiple of the axis, or the axis plus a constant."""
    return size * axis_below == size_below * axis or size - size_below == axis - axis_below
