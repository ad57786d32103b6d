"""What lies behind a buffer. Some kernels write past their workspace or output, and that decides whether it harms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from math import inf

from lnnkb.engine.allocation import Request
from lnnkb.graph.model import Neighbour, Node, Tensor, Workspace

END_OF_PLAN = "the end of the planned memory"


def hand_out_workspace(
    nodes: Sequence[Node],
    workspace: Request | None,
    users: Mapping[int, int],
    requests: Sequence[Request],
    blocks: Sequence[Request],
) -> None:
    """`users` has the bytes asked for, by step. `requests` and `blocks` are those of shared memory, as planned."""
    starts = [0, *accumulate(block.bytes for block in blocks)]
    by_name = {it.name: it for it in requests if not it.is_alias and it.kind == "activations"}

    def neighbours(step: int, tensor: Tensor | None) -> Iterator[Neighbour]:
        own = by_name.get(tensor.name) if tensor else workspace if step in users else None
        if own is None or own not in requests:
            yield own.bytes if own else 0, inf, "memory that is not tracked"
            return
        origin = starts[own.block]
        for it in requests:
            if it.block > own.block and not it.is_alias and it.holds_data_at(step):
                yield starts[it.block] - origin, starts[it.block] - origin + it.bytes, it.name
        yield starts[-1] - origin, inf, END_OF_PLAN

    operands = 0
    for step, node in enumerate(nodes):
        handed = workspace.bytes if workspace and step in users else 0
        node.workspace = Workspace(handed, partial(neighbours, step), users.get(step, 0), operands)
        operands = max(operands, len([*node.reads(), *node.outputs]) + (step in users))


def bytes_to_end(neighbours: Iterable[Neighbour]) -> float:
    """How far behind a buffer's start the plan of shared memory ends. Infinite for a buffer in another memory."""
    return next((start for start, _, name in neighbours if name == END_OF_PLAN), inf)


def cramped(nodes: Sequence[Node]) -> Iterator[Node]:
    """Those for which the workspace that they asked for does not fit where they get one."""
    for node in nodes:
        if (space := node.workspace) and space.asked > space.bytes and space.asked > space.room:
            yield node
