"""What `check` and `adapt` return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from click import unstyle
from torch import nn

from lnnkb.engine.report import FORMAT_VERSION, Report, as_json
from lnnkb.records.terms import Level
from lnnkb.render import adaptations, text


@dataclass(slots=True, repr=False)
class ModuleReport(Report):
    """A Report that shows itself, in a terminal and in a notebook."""

    def __str__(self) -> str:
        return unstyle(text.render([self]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return adaptations.report_html(self)


@dataclass(slots=True)
class Change:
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


@dataclass(repr=False)
class Adapted:
    model: nn.Module
    changes: list[Change]
    report: ModuleReport
    """On `model`."""
    largest_difference: float
    """Between the outputs of the two modules for the example, in eval mode."""
    notes: list[str] = field(default_factory=list)
    """What was left as it is, and why."""

    def __str__(self) -> str:
        return unstyle(adaptations.render(self))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return adaptations.html(self)

    def to_json(self) -> dict[str, Any]:
        shown = {name: as_json(getattr(self, name)) for name in ("changes", "largest_difference", "notes")}
        return {"format_version": FORMAT_VERSION, **shown, "report": self.report.to_json()}
