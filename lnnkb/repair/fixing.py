"""Fixing a whole model."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from lnnkb.checking import examine, is_float, platform_for
from lnnkb.costs.tally import tally
from lnnkb.costs.timing import Place, place_of_package
from lnnkb.engine.dimensions import bind_dimensions
from lnnkb.engine.settings import Settings
from lnnkb.engine.state import bind_states
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.graph.model import execution_order
from lnnkb.graph.ports import store_states
from lnnkb.graph.reader import read_graph
from lnnkb.graph.stamp import store_release
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.repair.compare import Original
from lnnkb.repair.document import Document
from lnnkb.repair.draft import Draft, copy_of
from lnnkb.repair.functions import EDITS
from lnnkb.repair.result import Applied, Comparison, CostChange, Fix, NotApplied
from lnnkb.repair.search import Search, usable_repairs

if TYPE_CHECKING:
    from onnx import ModelProto


def fix_model(
    model: str | os.PathLike[str] | ModelProto,
    settings: Settings,
    *,
    approximate: bool = False,
    skip: Collection[str] = (),
    first: str = "",
    progress: Callable[[str], None] = lambda _: None,
) -> Fix:
    """`skip` names repairs to leave out, and `first` one to try before all others. Nothing is written.

    `progress` is told what is being done.
    """
    known = [it.repair for it in settings.matrix.repairs]
    if unknown := [it for it in skip if it not in known]:
        raise UsageError(f"there is no repair {unknown[0]!r}{did_you_mean(unknown[0], known)}")
    document = Document(model)
    name = os.fspath(model) if isinstance(model, str | os.PathLike) else str(model.graph.name) or "model"
    if is_float(document.graph, settings.matrix):
        raise UsageError(
            f"{name} is a float model, which cannot be packed, and repairs apply to Linger's export of it. "
            "`lnnkb check` says what to change first; then quantize and export it with Linger, and fix the export"
        )
    settings = settings.for_model(document.graph)
    target = settings.target(platform_for(document.graph, settings))
    bind_states(document.graph, settings.states)
    store_states(document.proto, document.graph.states)
    bind_dimensions(document.graph, settings.input_shapes, settings.options)
    notes = (
        ["The weights of the external data files are now in the model itself."] if document.had_external_data else []
    )
    if resized := document.fix_input_shapes(settings.input_shapes):
        notes.append(f"The size of {', '.join(resized)} is now written in the model; tpacker has no --input-shape.")
    if settings.states:
        notes.append("The pairs of --state are now in the model's metadata, so later commands need no --state.")
    repairs = [it for it in usable_repairs(target, first) if it.repair not in skip]
    if settings.is_release_assumed:
        assumed = f"Thinker {target.asked} was assumed, since no packer tells yours; --toolchain names another."
        notes.append(f"{assumed} {settings.matrix.firmware_advice}")
    allowed = [it for it in repairs if approximate or it.grade == "exact"]
    search = Search(allowed, document.names(), settings.through or "numerics", first, progress)
    start = _first_draft(document, _within_budget(target, settings)) if allowed else None
    draft, comparison = _repaired(document, start, search) if start else (None, None)
    proto = document.merged(draft.graph, target) if draft and comparison else document.proto
    if (draft and draft.steps) or document.graph.repaired_for:
        store_release(proto, target.asked)
    options = replace(draft.options, ramsize=settings.options.ramsize) if draft else settings.options
    after = replace(settings, platform=target.platform.platform, input_shapes={}, options=options)
    checked = examine(read_graph(proto), name, after)
    fix = Fix(proto, options, checked.report, comparison=comparison, notes=notes)
    place = place_of_package(settings.budget)
    if start and draft and draft.steps:
        fix.cost = CostChange(tally(start.graph, start.analysis, fix.report, place).totals, checked.profile().totals)
    fix.sources = document.sources
    if draft:
        fix.applied, fix.declined = _applied(draft, place), _declined(draft, search)
    tried = {repair.repair for repair in allowed}
    untried = sorted((it for it in repairs if it.repair not in tried), key=lambda it: it.order)
    for finding in fix.remaining if draft else ():
        other = next((it for it in untried if finding.rule in it.removes), None)
        finding.repair, finding.repair_grade = (other.repair, other.grade) if other else ("", "")
    return fix


def _within_budget(target: Target, settings: Settings) -> Target:
    """To the search, a budget for shared memory is a chip that has no more."""
    most, options = settings.budget.share_mem_bytes, settings.options
    if not most or most >= (options.ramsize or target.platform.share_mem_bytes):
        return target
    return Target(target.matrix, target.platform.platform, target.release.version, replace(options, ramsize=most))


def _first_draft(document: Document, target: Target) -> Draft:
    graph = copy_of(document.graph)[0]
    graph.nodes = execution_order(graph.nodes, graph.outputs)
    return Draft(graph, target)


def _repaired(document: Document, start: Draft, search: Search) -> tuple[Draft, Comparison | None]:
    """The comparison is None if only options changed."""
    original, draft = Original(document.graph, start.target.platform), search.run(start)
    if not _is_edited(draft):
        return draft, None
    search.progress("comparing the values with the original's")
    comparison = original.compare(draft.editable()[0])
    if comparison.agrees is False and all(step.repair.grade == "exact" for step in draft.steps):
        # Comparing after every step is slow, so it is kept for the rare model on which a repair is not exact after all.
        draft = search.run(start, lambda it: original.compare(it.editable()[0]).agrees is not False)
        comparison = original.compare(draft.editable()[0])
    return draft, comparison if _is_edited(draft) else None


def _is_edited(draft: Draft) -> bool:
    return any(step.repair.function in EDITS for step in draft.steps)


def _applied(draft: Draft, place: Place) -> list[Applied]:
    applied: dict[str, Applied] = {}
    times = [*(step.time_before for step in draft.steps), draft.milliseconds]
    for step, after in zip(draft.steps, times[1:], strict=True):
        repair = step.repair
        level = repair.evidence.get(draft.target.key, "none")
        summary, error, cost = (" ".join(text.split()) for text in (repair.summary, repair.error, repair.cost))
        entry = applied.setdefault(
            repair.repair, Applied(repair.repair, repair.grade, summary, [], [], level, error, cost)
        )
        entry.rules = list(dict.fromkeys([*entry.rules, *(rule for rule, _ in step.keys)]))
        entry.nodes = list(dict.fromkeys([*entry.nodes, *(node.name for _, node in step.keys if node)]))
        if after and step.time_before:
            entry.added_ms = (entry.added_ms or 0) + after[place] - step.time_before[place]
    return list(applied.values())


def _declined(draft: Draft, search: Search) -> list[NotApplied]:
    left = {fault.key for fault in draft.faults}
    return [
        NotApplied(repair, rule, node.name if node else None, reason)
        for (repair, (rule, node)), reason in search.declined.items()
        if (rule, node) in left
    ]
