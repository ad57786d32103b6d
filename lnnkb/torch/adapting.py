"""Adapting a whole module: judge it, change each call that fails, and again until nothing more helps."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import torch
from torch import nn

from lnnkb.engine.report import Finding
from lnnkb.engine.settings import Settings
from lnnkb.errors import RecordError, UsageError
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.terms import evidence_key
from lnnkb.torch.checking import judge
from lnnkb.torch.comparing import difference, same_shapes, within_rounding
from lnnkb.torch.copying import copy_of
from lnnkb.torch.edits import EDITS
from lnnkb.torch.generating import generate
from lnnkb.torch.guards import fix_sizes
from lnnkb.torch.program import Program, TracedCall
from lnnkb.torch.result import Adapted, Change, ModuleReport
from lnnkb.torch.rewriting import CallSite, Unfit
from lnnkb.torch.tracing import Example, as_arguments, trace
from lnnkb.torch.verifying import change_of_behaviour, fixed_sizes, outputs_of

if TYPE_CHECKING:
    from lnnkb.records.models.adaptation import Adaptation

_MOST_ROUNDS = 40
_Choice = tuple[int | None, str]
"""One of the user's calls by its number, or None for all of them; and an adaptation."""


def adapt_module(
    model: nn.Module, example: Example, settings: Settings, *, retrain: bool | Collection[str], skip: Collection[str]
) -> Adapted:
    known = {record.adaptation: record for record in settings.matrix.adaptations if record.function}
    asked_for = [retrain] if isinstance(retrain, str) else retrain if isinstance(retrain, Collection) else ()
    if unknown := [name for name in (*skip, *asked_for) if name not in known]:
        raise UsageError(f"there is no adaptation {unknown[0]!r}{did_you_mean(unknown[0], known)}")
    records = [record for name, record in known.items() if name not in skip]
    # What is dearer than `lnnkb fix` is allowed call by call, and only once the cheaper ways have left a call failing.
    allowed: set[_Choice] = {(None, name) for name in asked_for}
    while True:
        rounds = _Rounds(program := trace(model, example, settings.matrix, to_rewrite=True), settings, records, allowed)
        with torch.enable_grad():  # so that a new weight shows whether it comes from a trained one
            report, needed = rounds.run()
        exact = {choice for choice in needed if known[choice[1]].grade == "exact"}
        if not (more := exact or (needed if retrain and not asked_for else set())):
            break
        allowed |= more
    adapted, arguments, notes = generate(program), as_arguments(example), [*rounds.notes(), *_notes(program)]
    if not rounds.changes:
        return Adapted(copy_of(model), [], _without_idle_advice(report, skip), 0.0, notes)
    exact_only = not any(change.needs_retraining for change in rounds.changes)
    if exact_only and (how := change_of_behaviour(model, adapted, arguments)):
        note = f"all of it, since the changed module {how}; please report this model."
        return Adapted(copy_of(model), [], judge(trace(model, example, settings.matrix), settings)[0], 0.0, [note])
    names, agree = [value.name for value in program.inputs], within_rounding if exact_only else same_shapes
    if fixed := fixed_sizes(model, adapted, arguments, names, agree):
        fix_sizes(adapted, tuple(fixed))
        notes += [
            f"axis {axis} of {name} is now fixed at {size}; another size raises an error."
            for _, axis, size, name in fixed
        ]
    # The rounds know the user's lines, and a new trace knows the result. It counts where the two disagree.
    anew = trace(adapted, example, settings.matrix)
    if _rules_of(judge(anew, settings, forecast=False)[0]) != _rules_of(report):
        report = judge(anew, settings)[0]
    largest = difference(outputs_of(model, arguments), outputs_of(adapted, arguments))
    _take_over_state(adapted, model)
    return Adapted(adapted, rounds.changes, _without_idle_advice(report, skip), largest, notes)


def _without_idle_advice(report: ModuleReport, skipped: Collection[str]) -> ModuleReport:
    """An exact adaptation that has not been made by now would not be made by another call of `adapt`."""
    for finding in report.findings:
        if finding.adaptation_grade == "exact" and finding.adaptation not in skipped:
            finding.adaptation = finding.adaptation_grade = ""
    return report


def _rules_of(report: ModuleReport) -> set[str]:
    return {finding.rule for finding in report.findings}


class _Rounds:
    def __init__(self, program: Program, settings: Settings, records: list[Adaptation], allowed: set[_Choice]) -> None:
        self.program, self.settings, self.allowed = program, replace(settings, through="numerics"), allowed
        self.asked = settings
        for record in records:
            if record.function not in EDITS:
                raise RecordError(f"{record.file}: there is no adaptation function {record.function!r}")
        self.records = sorted(records, key=lambda record: (record.order, record.adaptation))
        self.changes: list[Change] = []
        self._left: dict[str, str] = {}
        self._passed_over: dict[_Choice, tuple[str, str]] = {}
        """With the node and the rule that called for it."""

    def run(self) -> tuple[ModuleReport, set[_Choice]]:
        """The report on the result, and what was passed over at the calls that still fail after `lnnkb fix`."""
        for _ in range(_MOST_ROUNDS):
            self._left = {}
            if not self._apply_first(*judge(self.program, self.settings, forecast=False)):
                break
        report, calls = judge(self.program, self.asked)
        failing = [finding for finding in report.findings if _fails(finding) and not finding.repair]
        stuck = {calls[finding.node].place[0] for finding in failing if finding.node in calls}
        # A fault of the whole model, such as too little memory, may come from any call that was left to `fix`.
        at_large = any(finding.node is None and finding.severity == "error" for finding in failing)
        exact = {record.adaptation for record in self.records if record.grade == "exact"}
        needed = {choice for choice in self._passed_over if choice[0] in stuck or (at_large and choice[1] in exact)}
        for choice, (node, rule) in self._passed_over.items():
            self._left |= {node: f"{choice[1]} could mend {rule} with retrain=True"} if choice in needed else {}
        return report, needed

    def _apply_first(self, report: ModuleReport, calls: dict[str, TracedCall]) -> bool:
        """All adaptations of the lowest order that fits anywhere. What they leave may need none of the later ones."""
        by_node: dict[str, list[Finding]] = {}
        for finding in report.findings:
            if finding.node in calls and _fails(finding):
                by_node.setdefault(finding.node, []).append(finding)
        applied_order = None
        for record in self.records:
            if applied_order not in (None, record.order):
                break
            for node, findings in by_node.items():
                rules = self._rules(record, node, calls[node], findings)
                if rules and calls[node] in self.program and self._apply(record, node, calls[node], rules):
                    applied_order = record.order
        return applied_order is not None

    def _rules(self, record: Adaptation, node: str, call: TracedCall, findings: list[Finding]) -> list[str]:
        """Those for which the adaptation is to be made now."""
        wanting = [finding for finding in findings if finding.rule in (*record.removes, *record.unless_repaired)]
        if not wanting or (record.grade != "exact" and not _is_listed(record, call)):
            return []
        at_once = (finding for finding in wanting if finding.rule in record.removes or finding.repair_grade != "exact")
        choice = (call.place[0], record.adaptation)
        is_dear = record.grade != "exact" or not any(at_once)
        if is_dear and self.allowed.isdisjoint((choice, (None, record.adaptation))):
            self._passed_over.setdefault(choice, (node, wanting[0].rule))
            return []
        return list(dict.fromkeys(finding.rule for finding in wanting))

    def _apply(self, record: Adaptation, node: str, call: TracedCall, rules: list[str]) -> bool:
        try:
            EDITS[str(record.function)](CallSite(self.program, call, record, self.settings))
        except Unfit as reason:
            if str(reason):
                self._left.setdefault(node, f"{record.adaptation} does not fit, since {reason}")
            return False
        level = record.evidence.get(evidence_key(self.settings.asked_release, str(self.settings.platform)), "none")
        summary = " ".join(record.summary.split())
        self.changes.append(Change(record.adaptation, record.grade, summary, node, call.source, rules, level))
        return True

    def notes(self) -> Iterator[str]:
        by_reason: dict[str, list[str]] = {}
        for node, reason in self._left.items():
            by_reason.setdefault(reason, []).append(node)
        for reason, (node, *others) in by_reason.items():
            yield f"{node}{f' and {len(others)} more' if others else ''}: {reason}."


def _fails(finding: Finding) -> bool:
    return finding.violated and finding.severity != "note"


def _is_listed(record: Adaptation, call: TracedCall) -> bool:
    names = {f"nn.{type(call.layer).__name__}", *(call.spelling.layer.names if call.spelling else ())}
    return not record.replaces or any(names.intersection(row.of) for row in record.replaces)


def _notes(program: Program) -> Iterator[str]:
    """Each reason once. A module that only does something else in training is told of where a fault stays in it."""
    paths: dict[str, list[str]] = {}
    for scope in (scope for scope in program.scopes if scope.untraced):
        paths.setdefault(scope.obstacle, []).append(scope.path or "the model")
    for reason, (path, *others) in paths.items():
        yield f"{path}{f' and {len(others)} more' if others else ''}: its own code is left as it is, since {reason}."


def _take_over_state(adapted: nn.Module, model: nn.Module) -> None:
    """The device, and training or eval mode; a layer that the user holds in another mode stays in it."""
    adapted.train(model.training)
    originals = dict(model.named_modules())
    for path, module in adapted.named_modules():
        module.training = originals.get(path, module).training
    if (parameter := next(model.parameters(), None)) is not None:
        adapted.to(parameter.device)
