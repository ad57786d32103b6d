"""Choosing repairs. One is kept only if, with the repairs that it calls for in turn, the engine finds no new fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from lnnkb.engine.target import Target
from lnnkb.errors import ModelError, RecordError, UsageError
from lnnkb.graph.model import Node, execution_order
from lnnkb.records.terms import GRAPH, STAGES, Stage
from lnnkb.repair.draft import Draft, Fault, Key, RepairStep
from lnnkb.repair.functions import EDITS, OPTION_CHOICES
from lnnkb.repair.site import Declined, Site

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair

_Test = Callable[[Draft], bool]
_Failures = dict[tuple[str, Key], int]
"""For a repair and a fault, after how many steps it failed."""
_OVERFLOW = "graph.share_mem_bytes"
_LONGEST_CHAIN = 5
# How many nodes may be judged for one repair and all that it calls for: a count, so that every run ends alike.
_BASE_EFFORT, _EFFORT_PER_NODE = 5000, 100
# How many may be judged in vain before a repair that fails on a group of nodes is no longer tried on its halves.
# Trying each of n nodes alone would take time in n squared.
_BASE_WASTE, _WASTE_PER_NODE = 10000, 4
# Making room in memory is the slow part. Once it has failed this often, it is no longer tried for one node's sake.
_MOST_VAIN_SEARCHES = 6
# numpy's and Python's refusals of a node whose attributes or operands do not fit together.
_MALFORMED = (ValueError, LookupError, TypeError, ArithmeticError, RecursionError)


class _LeadsToFault(Declined):
    """Of the new faults, the first is one that nothing removes."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(f"it would lead to {faults[0].rule}")
        self.nodes = {fault.key[1] for fault in faults if fault.rule == faults[0].rule}


def usable_repairs(target: Target, on_trial: str = "") -> list[Repair]:
    scoped = filter(target.covers, target.matrix.repairs)
    return [
        repair for repair in scoped if repair.evidence.get(target.key) != "contradicted" or repair.repair == on_trial
    ]


class Search:
    def __init__(
        self,
        repairs: Sequence[Repair],
        names: set[str],
        through: Stage,
        first: str = "",
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`names` are those in the user's file, which a new node or tensor must not take."""
        for repair in repairs:
            if repair.function not in EDITS and repair.function not in OPTION_CHOICES:
                raise RecordError(f"{repair.file}: there is no repair function {repair.function!r}")
        self.repairs = sorted(repairs, key=lambda it: (it.repair != first, it.grade != "exact", it.order, it.repair))
        self.names, self.progress, self._first = names, progress, first
        self.stages = STAGES[: STAGES.index(through) + 1]
        self.declined: dict[tuple[str, Key], str] = {}
        """Why a repair was last not applied to a fault."""
        self._effort_left = self._vain_searches = self._judged = 0
        self._wasted: Counter[str] = Counter()
        """By repair, how many nodes were judged for its attempts that failed."""

    def run(self, draft: Draft, keeps_values: _Test = lambda _: True) -> Draft:
        """Until nothing more helps. What failed gets another turn once the rest has changed the graph."""
        failed: _Failures = {}
        while True:
            start, failed = draft, {attempt: on for attempt, on in failed.items() if on == len(draft.steps)}
            while better := self._improve(draft, failed, keeps_values):
                draft = better
            if draft is start:
                return draft

    def _improve(self, draft: Draft, failed: _Failures, keeps_values: _Test) -> Draft | None:
        """Apply the first repair that helps, at all of its nodes at once where that works."""
        # A mere warning is no reason to change a model, but is worth removing from one that changes anyway.
        wanted = [it for it in draft.faults if (it.certain or draft.steps) and it.violation.rule.stage in self.stages]
        for repair in self.repairs:
            faults = [it for it in wanted if it.rule in repair.removes and (repair.repair, it.key) not in failed]
            groups = [faults] if faults else []
            while groups:
                group = groups.pop()
                self.progress(f"{len(draft.steps)} repairs made, {len(wanted)} faults left; trying {repair.repair}")
                self._effort_left = _BASE_EFFORT + _EFFORT_PER_NODE * len(draft.graph.nodes)
                judged = self._judged
                try:
                    better = self._attempt(draft, repair, group, ())
                    if better and repair.grade == "exact" and not keeps_values(better):
                        raise Declined("it would change the values of this model")
                    if better:
                        return self._way_round(draft, better, repair, group, keeps_values)
                except Declined as reason:
                    self._wasted[repair.repair] += self._judged - judged
                    patient = self._wasted[repair.repair] < _BASE_WASTE + _WASTE_PER_NODE * len(draft.graph.nodes)
                    blamed = reason.nodes if isinstance(reason, _LeadsToFault) else set()
                    later, sooner = _divide(group, blamed, by_halves=patient)
                    if sooner:
                        groups += [later, sooner]
                    else:
                        failed |= {(repair.repair, it.key): len(draft.steps) for it in group}
                        self.declined |= {(repair.repair, it.key): str(reason) for it in group}
        return None

    def _way_round(self, draft: Draft, found: Draft, used: Repair, faults: list[Fault], keeps_values: _Test) -> Draft:
        """If `found` meets a report from a chip that `draft` does not, an exact repair that avoids it comes first."""
        if found.reported <= draft.reported or used.repair == self._first:
            return found
        for repair in self.repairs[self.repairs.index(used) + 1 :]:
            if repair.grade == "exact" and all(fault.rule in repair.removes for fault in faults):
                self._effort_left = _BASE_EFFORT + _EFFORT_PER_NODE * len(draft.graph.nodes)
                with suppress(Declined):
                    other = self._attempt(draft, repair, faults, ())
                    as_good = other and {fault.key for fault in other.faults} <= {fault.key for fault in found.faults}
                    if other and as_good and other.reported <= draft.reported and keeps_values(other):
                        return other
        return found

    def _attempt(self, draft: Draft, repair: Repair, faults: list[Fault], chain: tuple[Repair, ...]) -> Draft | None:
        """None if the repair fits none of the nodes. Raises Declined if its result is no good."""
        chain = (*chain, repair)
        self._spend(draft)
        use = draft.analysis.memory
        # Room in shared memory is made by moving tensors to PSRAM.
        if use and use.psram_bytes > use.psram_capacity and any(_OVERFLOW in it.violation.observed for it in faults):
            raise Declined("the model does not fit PSRAM either")
        try:
            if repair.function in OPTION_CHOICES:
                return self._choose_options(draft, repair, faults, chain)
            edited = self._edit(draft, repair, faults, explain=len(chain) == 1)
        except (ModelError, UsageError) as error:
            raise Declined(str(error)) from None
        return edited and self._settle(edited, draft.known - set(edited.steps[-1].keys), chain)

    def _spend(self, draft: Draft) -> Draft:
        self._effort_left -= len(draft.analysis.rewritten.nodes)
        self._judged += len(draft.analysis.rewritten.nodes)
        if self._effort_left < 0:
            raise Declined("the search for it took too long")
        return draft

    def _choose_options(self, draft: Draft, repair: Repair, faults: list[Fault], chain: tuple[Repair, ...]) -> Draft:
        step = RepairStep(repair, tuple(dict.fromkeys(it.key for it in faults)), draft.milliseconds)
        reasons, reported = [], None
        for options in OPTION_CHOICES[repair.function](draft, faults, repair.constants):
            if reported and self._effort_left < 2 * len(reported.analysis.rewritten.nodes):
                break
            tried = self._spend(draft.with_options(options, step))
            if not any(it.key in step.keys for it in tried.faults) and not (
                reported and tried.reported - draft.reported
            ):
                try:
                    if (settled := self._settle(tried, draft.known - set(step.keys), chain)).reported <= draft.reported:
                        return settled
                    reported = reported or settled  # later options may do without what a chip is said to fail on
                except Declined as reason:
                    reasons.append(reason)
        if reported:
            return reported
        raise reasons[0] if reasons else Declined("no value of these options is enough")

    def _edit(self, draft: Draft, repair: Repair, faults: list[Fault], *, explain: bool) -> Draft | None:
        if any(node.captured for node in draft.graph.nodes):
            raise Declined("a graph with control flow is not edited")
        at_node: dict[Node | None, list[Fault]] = {}
        for fault in faults:
            at_node.setdefault(fault.node, []).append(fault)
        by_node = {node: at_node[node] for node in draft.graph.nodes if node in at_node}
        if whole := at_node.get(None):
            by_node |= dict.fromkeys(draft.graph.nodes[:1], whole)
        graph, twins = draft.editable()
        done: list[Key] = []
        dropped: set[Node] = set()
        half_done: set[Fault] = set()
        for node, found in by_node.items():
            if twins[node] in dropped:
                continue  # an earlier edit has replaced it as well
            site = Site(graph, twins[node], found[0], repair, draft.target, self.names)
            try:
                EDITS[repair.function](site)
                done += [it.key for it in found]
            except (Declined, *_MALFORMED) as error:
                reason = str(error) if isinstance(error, Declined) else "its attributes and operands do not fit"
                if explain:
                    self.declined |= {(repair.repair, it.key): reason for it in found}
                half_done.update(found if site.rewired else ())
            dropped |= site.finish()
            if len(graph.nodes) - len(dropped) > self._effort_left + len(draft.graph.nodes):
                raise Declined("it would add too many nodes")
        if half_done:
            return self._edit(draft, repair, [fault for fault in faults if fault not in half_done], explain=explain)
        if not done:
            return None
        graph.nodes = execution_order(graph.nodes, graph.outputs)
        graph.link()
        self._judged += len(graph.nodes)
        step = RepairStep(repair, tuple(dict.fromkeys(done)), draft.milliseconds)
        return Draft(graph, draft.target, (*draft.steps, step))

    def _settle(self, draft: Draft, tolerated: set[Key], chain: tuple[Repair, ...]) -> Draft:
        while pending := [it for it in draft.faults if it.key not in tolerated]:
            better = next(self._follow_ups(draft, pending, chain), None)
            if better is None:
                raise _LeadsToFault(pending)
            draft = better
        return draft

    def _follow_ups(self, draft: Draft, pending: list[Fault], chain: tuple[Repair, ...]) -> Iterator[Draft]:
        # Only an edit of one node gets further by being repeated.
        spent = [it for it in chain if it.function in OPTION_CHOICES or _is_global(it)]
        if self._vain_searches >= _MOST_VAIN_SEARCHES and not _is_global(chain[0]):
            spent += filter(_is_global, self.repairs)
        usable = [it for it in self.repairs if it not in spent]
        usable = [it for it in usable if it.grade == "exact" or chain[0].grade != "exact"]
        # Put first what nothing can remove, so that it is named, and no effort is spent on the rest.
        pending.sort(key=lambda fault: any(fault.rule in it.removes for it in usable))
        for repair in usable if len(chain) < _LONGEST_CHAIN else ():
            if pending[0].rule in repair.removes:
                with suppress(Declined):
                    if better := self._attempt(
                        draft, repair, [it for it in pending if it.rule in repair.removes], chain
                    ):
                        yield better
                self._vain_searches += _is_global(repair)


def _divide(group: list[Fault], blamed: set[Node | None], *, by_halves: bool) -> tuple[list[Fault], list[Fault]]:
    """The faults to try later, and those to try first: at the nodes without blame, or else in the first half."""
    nodes = list(dict.fromkeys(fault.key[1] for fault in group))
    first = set(nodes) - blamed
    if len(first) in (0, len(nodes)):
        first = set(nodes[: len(nodes) // 2] if by_halves else ())
    later = [fault for fault in group if fault.key[1] not in first]
    return later, [fault for fault in group if fault.key[1] in first]


def _is_global(repair: Repair) -> bool:
    return repair.removes[0].startswith(f"{GRAPH}/")
