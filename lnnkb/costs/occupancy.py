"""Shared memory over the steps of the package: how much is in use, and by what."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from lnnkb.costs.profile import Peak
from lnnkb.engine.allocation import Request
from lnnkb.engine.report import Buffer
from lnnkb.graph.model import Node

_BUFFERS_SHOWN = 6


def occupancy(steps: Sequence[Node], requests: Sequence[Request]) -> tuple[dict[Node, dict[str, int]], Peak | None]:
    """For each of the user's nodes, the bytes by kind at its fullest step; and the fullest step of all."""
    held = [request for request in requests if not request.is_alias]
    changes: dict[str, list[int]] = defaultdict(lambda: [0] * (len(steps) + 1))
    for request in held:
        changes[request.kind][request.first] += request.bytes
        changes[request.kind][request.last + 1] -= request.bytes
    levels = {kind: list(accumulate(change)) for kind, change in changes.items()}
    uses = [{kind: level[step] for kind, level in levels.items() if level[step]} for step in range(len(steps))]
    totals = [sum(use.values()) for use in uses]
    by_layer = {steps[step].root: uses[step] for step in sorted(range(len(steps)), key=totals.__getitem__)}
    if not any(totals):
        return by_layer, None
    fullest = totals.index(max(totals))
    alive = sorted((it for it in held if it.first <= fullest <= it.last), key=lambda request: -request.bytes)
    buffers = [Buffer(request.name, request.kind, request.bytes, request.node) for request in alive[:_BUFFERS_SHOWN]]
    return by_layer, Peak(steps[fullest].root.name, totals[fullest], buffers)
