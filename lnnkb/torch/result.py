"""What `check` and `adapt` return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from click import unstyle
from torch import nn

from lnnkb.engine.report import FORMAT_VERSION, Report, as_json
from lnnkb.engine.steps import Change
from lnnkb.render import adaptations, text

__all__ = ["Adapted", "Change", "ModuleReport"]


@dataclass(slots=True, repr=False)
class ModuleReport(Report):
    """A Report that shows itself, in a terminal and in a notebook."""

    def __str__(self) -> str:
        return unstyle(text.render([self]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return adaptations.report_html(self)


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
        return unstyle(adaptations.render(self.changes, self.largest_difference, self.notes, self.report))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return adaptations.html(self.changes, self.largest_difference, self.notes, self.report)

    def to_json(self) -> dict[str, Any]:
        shown = {name: as_json(getattr(self, name)) for name in ("changes", "largest_difference", "notes")}
        return {"format_version": FORMAT_VERSION, **shown, "report": self.report.to_json()}
