"""From requirements to files. The JSON form is a stable contract: fields may be added, never removed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.design.code import Task
from lnnkb.design.refusal import Refusal, refuse
from lnnkb.design.search import Candidate, Sizes, search
from lnnkb.engine.families import family_named, family_page
from lnnkb.engine.report import FORMAT_VERSION, as_json
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.graph.constants import check_dims

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture


@dataclass
class Proposal:
    family: Architecture
    task: Task
    settings: Settings
    candidates: list[Candidate]
    refusal: Refusal | None

    def file(self, candidate: Candidate, folder: Path) -> Path:
        """Python can import it by its name."""
        return folder / f"{self.family.family.replace('-', '_')}_w{candidate.sized.width}_d{candidate.sized.depth}.py"

    def to_json(self, folder: Path) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "family": self.family.family,
            "docs": [family_page(self.family)],
            "platform": self.settings.platform,
            "part": self.settings.part and self.settings.part.part,
            "toolchain": self.settings.asked_release,
            "linger": self.settings.linger_release,
            "input": list(self.task.shape),
            "classes": self.task.classes or None,
            "candidates": [
                {
                    "file": str(self.file(candidate, folder)),
                    "kind": candidate.kind,
                    "width": (sized := candidate.sized).width,
                    "depth": sized.depth,
                    "parameters": sized.parameters,
                    **sized.costs,
                    "packer_options": sized.report.packer_options,
                    "repairs": sized.repairs,
                    "uses": as_json(sized.uses),
                }
                for candidate in self.candidates
            ],
            "refusal": self.refusal
            and {
                "uses": as_json(self.refusal.smallest.uses),
                "findings": as_json(self.refusal.smallest.obstacles),
                "missing": self.refusal.smallest.report.missing,
                "would_fit": as_json(self.refusal.would_fit),
            },
        }


def propose(name: str, shape: Sequence[int] | None, classes: int | None, settings: Settings) -> Proposal:
    """Raises UsageError for requirements that are incomplete, since none is ever assumed."""
    if not (family := family_named(settings.matrix, name)):
        known = ", ".join(record.family for record in settings.matrix.families) or "none"
        raise UsageError(f"there is no family {name!r}; the families are {known}")
    _require(family, shape, classes, settings)
    sizes = Sizes(family, Task(tuple(shape or ()), classes or 0), settings)
    check_dims("--input", sizes.task.shape)
    if settings.budget.seconds and sizes.smallest.time.milliseconds is None and sizes.smallest.report.memory:
        raise UsageError(
            f"--max-time cannot size a network, since the time is {sizes.smallest.time.detail}; use --max-macs"
        )
    candidates = search(sizes)
    return Proposal(family, sizes.task, settings, candidates, None if candidates else refuse(sizes))


def _require(family: Architecture, shape: Sequence[int] | None, classes: int | None, settings: Settings) -> None:
    example = ",".join(map(str, family.example))
    form = f"--input {','.join(family.axes)}, as in {example}, for {' '.join(family.input_means.split())}"
    chips = ", ".join(record.title for record in settings.matrix.platforms.values() if not record.without_runtime)
    needs = {
        f"the chip: -p with its part number, or one of {chips}": not settings.platform,
        f"the input's shape: {form}": not shape,
        "the number of classes: --classes N": family.classes and not classes,
    }
    if missing := [need for need, lacking in needs.items() if lacking]:
        raise UsageError(f"{family.family} needs {'; and '.join(missing)}")
    if len(shape or ()) != len(family.axes):
        raise UsageError(f"{family.family} takes {form}")
    if classes and not family.classes:
        raise UsageError(f"{family.family} has no classes; leave out --classes")
