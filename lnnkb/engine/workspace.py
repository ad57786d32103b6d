"""What lies behind a buffer. Some kernels write past their workspace or output, and that decides whether it harms."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import inf

from lnnkb.engine.allocation import Request
from lnnkb.graph.model import Neighbour, Node, Tensor, Workspace


def hand_out_workspace(
    nodes: Sequence[Node],
    workspace: Request | None,
    users: Collection[int],
    requests: Sequence[Request],
    blocks: Sequence[Request],
    capacity: int,
) -> None:
    """`requests` and `blocks` are those of shared memory, as the chosen strategy arranged them."""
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
        yield max(capacity, starts[-1]) - origin, inf, "the end of the memory"

    for step, node in enumerate(nodes):
        node.workspace = Workspace(workspace.bytes if workspace and step in users else 0, partial(neighbours, step))
