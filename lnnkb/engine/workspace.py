"""Where the one shared workspace lies. Some kernels write past its end; what lies there decides whether that harms."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import inf

from lnnkb.engine.allocation import Request
from lnnkb.graph.model import Neighbour, Node, Workspace

_END = "the end of the memory"


def hand_out_workspace(
    nodes: Sequence[Node],
    workspace: Request | None,
    users: Collection[int],
    requests: Sequence[Request],
    blocks: Sequence[Request],
    capacity: int,
) -> None:
    """`requests` and `blocks` are those of shared memory, as the chosen strategy arranged them."""
    for node in nodes:
        node.workspace = Workspace(0, lambda: [(0, inf, _END)])
    if workspace is None:
        return
    starts = [0, *accumulate(block.bytes for block in blocks)]

    def neighbours(step: int) -> Iterator[Neighbour]:
        if workspace not in requests:
            yield workspace.bytes, inf, "the rest of PSRAM"
            return
        origin = starts[workspace.block]
        for it in requests:
            if it.block > workspace.block and not it.is_alias and it.holds_data_at(step):
                yield starts[it.block] - origin, starts[it.block] - origin + it.bytes, it.name
        yield max(capacity, starts[-1]) - origin, inf, _END

    for step in users:
        nodes[step].workspace = Workspace(workspace.bytes, partial(neighbours, step))
