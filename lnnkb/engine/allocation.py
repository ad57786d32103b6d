"""The packer's three ways to share memory blocks between buffers. A block is reused whole, never in parts.

Each gives the buffers that open a block; the blocks' sizes are theirs. All run in about n log n.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate


@dataclass(slots=True, eq=False)
class Request:
    name: str
    kind: str
    bytes: int
    first: int
    last: int
    """It is alive from node `first` to node `last`, both included."""
    node: str | None = None
    is_alias: bool = False
    block: int = 0
    """Which block the strategy that ran last gave it. Blocks lie in memory in the order they were opened."""
    filled: Sequence[tuple[int, int]] = ()
    """The spans of nodes in which it holds data, where that is not all of its life."""

    def holds_data_at(self, step: int) -> bool:
        return any(first <= step <= last for first, last in self.filled or [(self.first, self.last)])


def _cover(first: int, last: int, leaves: int) -> Iterator[int]:
    """The fewest nodes of a segment tree that cover the range."""
    low, high = first + leaves, last + leaves + 1
    while low < high:
        if low & 1:
            yield low
            low += 1
        if high & 1:
            high -= 1
            yield high
        low, high = low >> 1, high >> 1


def _ancestors(first: int, last: int, leaves: int) -> Iterator[int]:
    low, high = first + leaves, last + leaves
    while low:
        yield low
        if high != low:
            yield high
        low, high = low >> 1, high >> 1


def _best_fit(requests: Sequence[Request], steps: int) -> list[Request]:
    """Give each request, in order, the smallest block that is large enough and free throughout its life."""
    leaves = 1 << steps.bit_length()
    # Bit sets of blocks, per tree node: busy during all of its span, and busy during some of it.
    throughout, sometime = [0] * (2 * leaves), [0] * (2 * leaves)
    openers: list[Request] = []
    sizes: list[int] = []
    blocks_of_size: dict[int, int] = {}
    everything = 0
    for request in requests:
        cover = list(_cover(request.first, request.last, leaves))
        above = list(_ancestors(request.first, request.last, leaves))
        busy = 0
        for index in cover:
            busy |= sometime[index]
        for index in above:
            busy |= throughout[index]
        free = everything ^ busy
        larger = range(bisect_left(sizes, request.bytes), len(sizes)) if free else ()
        fitting = next((found for index in larger if (found := blocks_of_size[sizes[index]] & free)), 0)
        block = fitting & -fitting
        if not block:
            block = 1 << len(openers)
            openers.append(request)
            everything |= block
            if request.bytes not in blocks_of_size:
                insort(sizes, request.bytes)
            blocks_of_size[request.bytes] = blocks_of_size.get(request.bytes, 0) | block
        request.block = block.bit_length() - 1
        for index in cover:
            throughout[index] |= block
            sometime[index] |= block
        for index in above:
            sometime[index] |= block
    return openers


def by_size(requests: Sequence[Request], steps: int) -> list[Request]:
    """Largest first. Alone of the three, it reserves memory for an alias too."""
    return _best_fit(sorted(requests, key=lambda request: -request.bytes), steps)


def by_breadth(requests: Sequence[Request], steps: int) -> list[Request]:
    """First the buffers that are alive at the node where most memory is in use."""
    requests = [request for request in requests if not request.is_alias]
    change = [0] * (steps + 1)
    for request in requests:
        change[request.first] += request.bytes
        change[request.last + 1] -= request.bytes
    leaves = 1 << steps.bit_length()
    busiest = [(0, 0)] * (2 * leaves)
    busiest[leaves : leaves + steps + 1] = [(-load, step) for step, load in enumerate(accumulate(change))]
    for index in range(leaves - 1, 0, -1):
        busiest[index] = min(busiest[2 * index], busiest[2 * index + 1])
    return _best_fit(
        sorted(requests, key=lambda it: (min(busiest[i] for i in _cover(it.first, it.last, leaves)), -it.bytes)), steps
    )


def by_order(requests: Sequence[Request], steps: int) -> list[Request]:
    """In execution order, each taking the smallest idle block that fits."""
    starting: dict[int, list[Request]] = defaultdict(list)
    for request in requests:
        if not request.is_alias:
            starting[request.first].append(request)
    released: dict[int, list[tuple[int, int]]] = defaultdict(list)
    idle: list[tuple[int, int]] = []
    openers: list[Request] = []
    for step in range(steps):
        for size_and_block in released.pop(step, ()):
            insort(idle, size_and_block)
        for request in starting.pop(step, ()):
            if (index := bisect_left(idle, (request.bytes, 0))) == len(idle):
                idle.append((request.bytes, len(openers)))
                openers.append(request)
            request.block = idle[index][1]
            released[request.last + 1].append(idle.pop(index))
    return openers


STRATEGIES: tuple[Callable[[Sequence[Request], int], list[Request]], ...] = (by_size, by_breadth, by_order)
