"""The verdict on one call, and whether `lnnkb fix` changes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lnnkb.calls.call import Dims
from lnnkb.calls.replacements import name_adaptations
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTINGS
from lnnkb.engine.target import Target
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.forecast import report_on
from lnnkb.queries.answers import Defect, Fate, TriedCall
from lnnkb.queries.trial import Trial, try_call
from lnnkb.records.terms import STAGES
from lnnkb.repair.result import Mending


class CallJudge:
    """Judges calls on one chip under one set of settings."""

    def __init__(self, settings: Settings, target: Target) -> None:
        self.target = target
        self.exporter = Exporter(self.target, settings.linger_release, settings.linger_config)
        self.settings = settings if settings.through else replace(settings, through="numerics")
        self._judged: dict[tuple[str, tuple[Dims, ...]], JudgedCall] = {}

    def remembered(self, text: str, shapes: Sequence[Dims]) -> JudgedCall:
        """As `judge`, for a call from the records. The result is shared, and must not be changed."""
        if (key := (text, tuple(shapes))) not in self._judged:
            self._judged[key] = self.judge(text, shapes)
        return self._judged[key]

    def judge(self, text: str, shapes: Sequence[Dims]) -> JudgedCall:
        trial = try_call(text, shapes, self.exporter, lambda *call: self.remembered(*call).trial)
        report = report_on(trial.prediction, trial.graph, text, self.exporter, self.settings)
        report.findings = [finding for finding in report.findings if not _is_guess(finding)]
        report.missing = list(dict.fromkeys(line.partition(" (at ")[0] for line in report.missing))
        name_adaptations(report, trial.calls)
        return JudgedCall(trial, report, self)


def _is_guess(finding: Finding) -> bool:
    """Such a note guesses at how a float model was spelled, and here the spelling is given."""
    return finding.severity == "note" and not finding.rule.startswith(SIGHTINGS)


@dataclass
class JudgedCall:
    trial: Trial
    report: Report
    judge: CallJudge

    @property
    def broken(self) -> list[str]:
        """The rules that block it."""
        counted = STAGES[: STAGES.index(self.report.through) + 1]
        return [finding.rule for finding in self.report.errors() if finding.stage in counted]

    @cached_property
    def mending(self) -> Mending | None:
        # Repairs work on an export, and know nothing of what Linger's own records find.
        by_linger = any(finding.severity == "error" for finding in self.trial.prediction.findings)
        if not self.broken or by_linger or not any(finding.repair for finding in self.report.findings):
            return None
        from lnnkb.repair.forecast import mend

        return mend(self.trial.prediction.analysis, self.report, self.trial.foreign)

    @property
    def fate(self) -> Fate:
        if self.report.verdict == "blocked":
            return "after-fix" if self.mending else "fails"
        return "works" if self.report.verdict == "supported" else "unknown"

    def summary(self, *, keeps_function: bool = False) -> TriedCall:
        findings = self.report.errors() if self.broken else self.report.findings
        findings = [finding for finding in findings if not finding.rule.startswith(SIGHTINGS)]
        defects = {it.rule: Defect(it.rule, it.stage, it.limit or it.message, it.advice) for it in findings}
        return TriedCall(
            self.trial.text,
            [list(dims) for dims in self.trial.shapes],
            self.fate,
            list(defects.values()),
            bool(self.mending and self.mending.approximate),
            keeps_function,
            *next(((it.adaptation, it.adaptation_grade) for it in findings if it.adaptation), ()),
        )
