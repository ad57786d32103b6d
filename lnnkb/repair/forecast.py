"""Whether `lnnkb fix` would mend an export that is only predicted, found by running its search."""

from __future__ import annotations

from collections.abc import Set
from functools import partial

import numpy as np

from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import Report
from lnnkb.records.terms import STAGES
from lnnkb.repair.draft import Draft, Key, copy_of
from lnnkb.repair.result import Mending
from lnnkb.repair.search import Search, usable_repairs

_MOST_WEIGHTS = 1 << 23
_STAND_IN_WEIGHTS = (3, -2, 1, -1, 2)


def mend(predicted: Analysis, report: Report, ignored: Set[Key] = frozenset()) -> Mending | None:
    """The weights and scales are stand-ins, as in the prediction. None if a fault remains that is not ignored.

    Each finding of the report is left with its repair only if the search removes the finding, at the grade it takes.
    """
    through, mended_by = report.through, dict[int, str]()
    start, counted = predicted_draft(predicted), STAGES[: STAGES.index(through) + 1]
    export, target = start.graph, start.target
    start.faults = [fault for fault in start.faults if fault.key not in ignored]
    repairs = usable_repairs(target)
    for grade, allowed in (("exact", [it for it in repairs if it.grade == "exact"]), ("approximate", repairs)):
        names = {it.name for it in export.nodes} | {it.name for it in export.tensors()}
        draft = Search(allowed, names, through).run(start)
        left = {it.key for it in draft.faults if it.violation.rule.stage in counted and it.certain} - ignored
        # A fault of the whole graph that only the repairs bring, such as too little memory, counts against them all.
        stuck = {node.name if node else rule if (rule, node) in start.known else None for rule, node in left}
        for finding in report.findings:
            if stuck.isdisjoint((None, finding.node or finding.rule)):
                mended_by.setdefault(id(finding), grade)
        if not any(rule in it.removes for it in repairs if it.grade != "exact" for rule, _ in left):
            break
    for finding in (finding for finding in report.findings if finding.repair):
        finding.repair_grade = mended_by.get(id(finding), "") if draft.steps else ""
        fitting = (step.repair for step in draft.steps if any(rule == finding.rule for rule, _ in step.keys))
        finding.repair = finding.repair_grade and next((repair.repair for repair in fitting), finding.repair)
    if left or not draft.steps:
        return None
    _name_repairs_of_warnings(report, start, draft)
    steps = [step for step in draft.steps if not set(step.keys) <= ignored]
    return Mending(
        list(dict.fromkeys(step.repair.repair for step in steps)),
        any(step.repair.grade != "exact" for step in steps),
        [" ".join(cost.split()) for cost in dict.fromkeys(step.repair.cost for step in steps) if cost],
        draft.options.arguments(),
    )


def _name_repairs_of_warnings(report: Report, start: Draft, mended: Draft) -> None:
    """A warning, such as of a size that was not measured, can go away when its node is repaired for another fault."""
    cleared = {fault.key for fault in start.faults} - mended.known
    repairs = {node: step.repair for step in reversed(mended.steps) for _, node in step.keys}
    by_finding = {(rule, node.name): repairs[node] for rule, node in cleared if node and node in repairs}
    for finding in report.findings:
        if finding.severity == "warning" and (repair := by_finding.get((finding.rule, finding.node or ""))):
            finding.repair, finding.repair_grade = repair.repair, repair.grade


def predicted_draft(predicted: Analysis) -> Draft:
    """With stand-ins for the weights, which some repairs rearrange."""
    export = copy_of(predicted.loaded)[0]
    for tensor in export.tensors():
        if tensor.constant and tensor.values is None and (size := tensor.size or 0) <= _MOST_WEIGHTS:
            tensor.load = partial(_stand_ins, size)
    return Draft(export, predicted.target)


def _stand_ins(size: int) -> list[int]:
    values: list[int] = np.resize(_STAND_IN_WEIGHTS, size).tolist()
    return values
