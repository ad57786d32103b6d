"""The next step for a finding. Every command and page asks here, so that all give the same one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lnnkb.engine.report import Finding
from lnnkb.records.models.adaptation import Adaptation
from lnnkb.records.terms import Level


@dataclass(slots=True)
class Change:
    """An adaptation that was made."""

    adaptation: str
    grade: str
    """`exact` keeps the function. A `substitution` does not, and needs retraining."""
    summary: str
    module: str
    """The path of the layer, or of the module and the call in it."""
    source: str
    """The file and line of that call."""
    rules: list[str]
    """The rules that it was made for."""
    evidence: Level

    @property
    def needs_retraining(self) -> bool:
        return self.grade != "exact"

    def __str__(self) -> str:
        return f"{self.module}: {self.adaptation} ({self.grade}). {self.summary}"


def name_adaptation(finding: Finding, candidates: Iterable[Adaptation]) -> None:
    """The cheapest of these that `lnnkb.torch.adapt` makes for the finding's rule."""
    fitting = [
        record
        for record in (candidates if finding.violated and finding.severity != "note" else ())
        if record.function and record.replaces and finding.rule in (*record.removes, *record.unless_repaired)
    ]
    first = min(fitting, key=lambda record: (record.grade != "exact", record.order), default=None)
    finding.adaptation, finding.adaptation_grade = (first.adaptation, first.grade) if first else ("", "")


def adapt_step(name: str, grade: str) -> str:
    if grade == "exact":
        return f"Let `lnnkb.torch.adapt` rewrite the module, which keeps its function and its weights ({name})."
    return f"Let `lnnkb.torch.adapt` substitute it, with retrain=True, and train again ({name})."


def next_step(finding: Finding, *, before_export: bool = False) -> str:
    """Cheapest first: `fix`, an exact adaptation, `fix --approximate`, a substitution, and the rule's own advice."""
    if finding.accepted:
        return ""
    step = next(_steps(finding, before_export), "")
    # After the export, `fix` itself prints the advice where its repair does not fit.
    if not (step and finding.advice) or (step.startswith("Run ") and not before_export):
        return step or finding.advice
    return f"{step} Failing that: {finding.advice}"


def _steps(finding: Finding, before_export: bool) -> Iterator[str]:
    for repair, flag, adaptation in (("exact", "", "exact"), ("approximate", " --approximate", "substitution")):
        if finding.repair_grade == repair and before_export:
            yield f"Leave it to `lnnkb fix{flag}` after the export ({finding.repair})."
        elif finding.repair_grade == repair:
            yield f"Run `lnnkb fix{flag}`, which has a repair for this that needs no retraining ({finding.repair})."
        if finding.adaptation_grade == adaptation:
            yield adapt_step(finding.adaptation, adaptation)
