"""Adapting a whole module: judge it, change each call that fails, and again until nothing more helps."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch
from torch import nn

from lnnkb.engine.report import Finding
from lnnkb.engine.settings import Settings
from lnnkb.errors import RecordError, UsageError
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.terms import evidence_key
from lnnkb.torch.checking import judge
from lnnkb.torch.edits import EDITS
from lnnkb.torch.generating import generate
from lnnkb.torch.program import Call, Program, leaves, mapped
from lnnkb.torch.result import Adapted, Change, ModuleReport
from lnnkb.torch.rewriting import CallSite, Unfit, difference, within_rounding
from lnnkb.torch.tracing import Example, as_arguments, consults_mode, copy_of, trace

if TYPE_CHECKING:
    from lnnkb.records.models.adaptation import Adaptation

_MOST_ROUNDS = 40


def adapt_module(
    model: nn.Module, example: Example, settings: Settings, *, retrain: bool = False, skip: Collection[str] = ()
) -> Adapted:
    known = settings.matrix.adaptations
    if unknown := [name for name in skip if name not in (names := [record.adaptation for record in known])]:
        raise UsageError(f"there is no adaptation {unknown[0]!r}{did_you_mean(unknown[0], names)}")
    program = trace(model, example)
    rounds = _Rounds(program, settings, [record for record in known if record.adaptation not in skip], retrain)
    report = rounds.run()
    adapted = generate(program)
    original = copy_of(model).cpu()
    wanted, found = _outputs(original, example), _outputs(adapted, example)
    is_exact = rounds.changes and not any(change.needs_retraining for change in rounds.changes)
    if is_exact and not (within_rounding(wanted, found) and _agree_beside(example, original, adapted)):
        note = "all of it, since the changed module gave other outputs; please report this model."
        return Adapted(copy_of(model), [], judge(trace(model, example), settings)[0], 0.0, [note])
    _take_over_state(adapted, model)
    return Adapted(adapted, rounds.changes, report, difference(wanted, found), [*rounds.notes(), *_notes(program)])


class _Rounds:
    def __init__(self, program: Program, settings: Settings, records: list[Adaptation], retrain: bool) -> None:
        self.program, self.settings, self.retrain = program, replace(settings, through="numerics"), retrain
        self.asked = settings
        for record in records:
            if record.function not in EDITS:
                raise RecordError(f"{record.file}: there is no adaptation function {record.function!r}")
        self.records = sorted(records, key=lambda record: (record.order, record.adaptation))
        self.changes: list[Change] = []
        self._left: dict[str, str] = {}

    def run(self) -> ModuleReport:
        for _ in range(_MOST_ROUNDS):
            report, calls = judge(self.program, self.settings)
            by_node: dict[str, list[Finding]] = {}
            for finding in report.findings:
                if finding.node in calls and finding.violated and finding.severity != "note":
                    by_node.setdefault(finding.node, []).append(finding)
            self._left = {}
            if not self._apply_first(by_node, calls):
                break
        return judge(self.program, self.asked)[0]

    def _apply_first(self, by_node: dict[str, list[Finding]], calls: dict[str, Call]) -> bool:
        """All adaptations of the lowest order that fits anywhere. What they leave may need none of the later ones."""
        applied_order = None
        for record in self.records:
            if applied_order not in (None, record.order):
                break
            for node, findings in by_node.items():
                rules = list(dict.fromkeys(finding.rule for finding in findings if _is_for(record, finding)))
                if rules and calls[node] in self.program.calls and self._apply(record, node, calls[node], rules):
                    applied_order = record.order
        return applied_order is not None

    def _apply(self, record: Adaptation, node: str, call: Call, rules: list[str]) -> bool:
        if record.grade != "exact" and not self.retrain:
            self._left[node] = f"{record.adaptation} could mend {rules[0]} with retrain=True"
            return False
        try:
            EDITS[record.function](CallSite(self.program, call, record, self.settings))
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


def _is_for(record: Adaptation, finding: Finding) -> bool:
    return finding.rule in record.removes or (
        finding.rule in record.unless_repaired and finding.repair_grade != "exact"
    )


def _notes(program: Program) -> Iterator[str]:
    explained = {call.scope for call in program.calls if "dropout" in call.name}
    seen = set()
    for scope in program.scopes:
        name, kind = scope.path or "the model", type(scope.module)
        if scope.obstacle:
            yield f"{name}: its own code is left as it is, since {scope.obstacle}."
        elif scope.dissolved and consults_mode(scope.module) and scope not in explained and kind not in seen:
            seen.add(kind)
            if not isinstance(scope.module, nn.modules.batchnorm._BatchNorm):
                yield f"{name}: {kind.__name__} reads self.training, and now always takes its way of eval mode."


def _outputs(model: nn.Module, example: Example) -> list[torch.Tensor]:
    def own(leaf: Any) -> Any:
        return leaf.detach().cpu().clone() if isinstance(leaf, torch.Tensor) else leaf

    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        result = copy_of(model).eval()(*mapped(as_arguments(example), own))
    return [leaf for leaf in leaves(result) if isinstance(leaf, torch.Tensor)]


def _agree_beside(example: Example, original: nn.Module, adapted: nn.Module) -> bool:
    """On a second input, which shows a result that was mistaken for a constant."""

    def moved(leaf: Any) -> Any:
        return leaf * 0.75 if isinstance(leaf, torch.Tensor) and leaf.is_floating_point() else leaf

    other = mapped(as_arguments(example), moved)
    return within_rounding(_outputs(original, other), _outputs(adapted, other))


def _take_over_state(adapted: nn.Module, model: nn.Module) -> None:
    """The device, and training or eval mode; a layer that the user holds in another mode stays in it."""
    adapted.train(model.training)
    originals = dict(model.named_modules())
    for path, module in adapted.named_modules():
        module.training = originals.get(path, module).training
    if (parameter := next(model.parameters(), None)) is not None:
        adapted.to(parameter.device)
