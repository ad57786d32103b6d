"""Choosing the sizes of a family that make good use of a budget."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lnnkb.design.code import Task
from lnnkb.design.sizing import Sized, size
from lnnkb.engine.settings import Settings

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture

WELL_USED = 0.55
"""Of a budget. A little over half, since training can change a memory plan slightly."""
_MOST_CANDIDATES = 4
_SHARES_OF_MEMORY = (4, 16)
"""Thresholds to try, as the fractions of shared memory that they stay under."""


@dataclass
class Candidate:
    kind: str
    """What sets it apart from the others."""
    sized: Sized
    wider: Sized | None = None
    """The next width, which does not fit. None if the family has no wider, or if it was not sought."""


class Sizes:
    """The sizes of one family for one task, under one set of the packer's options. Each is judged once."""

    def __init__(self, family: Architecture, task: Task, settings: Settings) -> None:
        self.family, self.task, self.settings = family, task, settings
        self._judged: dict[tuple[int, int], Sized] = {}

    def at(self, width: int, depth: int) -> Sized:
        if (width, depth) not in self._judged:
            self._judged[width, depth] = size(self.family, self.task, width, depth, self.settings)
        return self._judged[width, depth]

    @property
    def smallest(self) -> Sized:
        return self.at(self.family.widths[0], self.family.depth.least)

    def widest(self, kind: str, depth: int, above: int = 0) -> Candidate | None:
        """By bisection, so a narrower width may be passed over; but what is returned was itself judged to fit."""
        widths = [width for width in self.family.widths if width > above]
        if not widths or (above and not self.at(widths[0], depth).fits):
            return None
        stop = bisect_left(widths, True, lo=bool(above), key=lambda width: not self.at(width, depth).fits)
        if not stop:
            return None
        return Candidate(
            kind, self.at(widths[stop - 1], depth), self.at(widths[stop], depth) if widths[stop:] else None
        )

    def with_room(self) -> Sizes:
        """These, unless even the smallest needs other options to fit shared memory."""
        others = self.with_less_shared_memory() if _lacks_shared_memory(self.smallest) else ()
        return next((other for other in others if other.smallest.fits), self)

    def with_less_shared_memory(self) -> Iterator[Sizes]:
        """Under options that trade time for shared memory, the mildest first. Those that the user gave stay."""
        given, platform = self.settings.options, self.settings.matrix.platform(str(self.settings.platform))
        room = min(filter(None, (platform.share_mem_bytes, given.ramsize, self.settings.budget.share_mem_bytes)))
        limits = [1 << max(room // share, 1).bit_length() - 1 for share in _SHARES_OF_MEMORY]
        groups = (("threshold4",), ("threshold1", "threshold3"), ("threshold1", "threshold3", "threshold4"))
        for changes in (dict.fromkeys(names, limit) for names in groups for limit in limits):
            if (options := given.with_defaults(changes)) != given:
                yield Sizes(self.family, self.task, replace(self.settings, options=options))


def search(sizes: Sizes) -> list[Candidate]:
    """The best first: the usual depth without packer options, unless that leaves most of the budget unused."""
    sizes = sizes.with_room()
    if not (found := _by_depth(sizes)):
        return []
    if not any(map(_uses_budget_well, found)):
        found += filter(None, [sizes.widest("deepest", sizes.family.depth.most)])
    for start in found[:1] + found[-1:] if not any(map(_uses_budget_well, found)) else ():
        found += filter(None, [_with_options(sizes, start)])
    best = next(filter(_uses_budget_well, found), None) or max(found, key=lambda it: round(it.sized.share_of_budget, 1))
    distinct: dict[tuple[int, int], Candidate] = {}
    for candidate in (best, *found):
        distinct.setdefault((candidate.sized.width, candidate.sized.depth), candidate)
    chosen = list(distinct.values())[: _MOST_CANDIDATES - 1]
    return [*chosen, *_light(sizes, min((it.sized for it in chosen), key=lambda it: it.macs or 0))]


def _by_depth(sizes: Sizes) -> list[Candidate]:
    depth = sizes.family.depth
    if any(use.share > 1 for use in sizes.smallest.uses):
        return []
    kinds = {depth.usual: "balanced"}
    kinds.setdefault(min(2 * depth.usual, depth.most), "deep")
    kinds.setdefault(max(depth.usual // 3, depth.least), "shallow")
    found = [candidate for steps, kind in kinds.items() if (candidate := sizes.widest(kind, steps))]
    if depth.least not in kinds and not found:
        found += filter(None, [sizes.widest("shallowest", depth.least)])
    return found or [Candidate("smallest", sizes.smallest)][: sizes.smallest.fits]


def _uses_budget_well(candidate: Candidate) -> bool:
    return candidate.sized.share_of_budget >= WELL_USED


def _lacks_shared_memory(sized: Sized) -> bool:
    return {use.limit for use in sized.uses if use.share > 1} == {"share_mem_bytes"}


def _with_options(sizes: Sizes, start: Candidate) -> Candidate | None:
    """Wider than `start`, where only shared memory held that back."""
    best = None
    for other in sizes.with_less_shared_memory() if start.wider and _lacks_shared_memory(start.wider) else ():
        best = other.widest("wide", start.sized.depth, above=(best or start).sized.width) or best
        if best and (_uses_budget_well(best) or not best.wider):
            break
    return best


def _light(sizes: Sizes, cheapest: Sized) -> list[Candidate]:
    """Half as wide as the cheapest other, for a user who would rather keep some of the budget."""
    widths = [width for width in sizes.family.widths if 2 * width <= cheapest.width]
    light = (sizes.at(width, min(cheapest.depth, sizes.family.depth.usual)) for width in widths[-1:])
    return [Candidate("light", sized) for sized in light if sized.fits]
