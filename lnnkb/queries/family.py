"""The answer to the name of an architecture, such as DS-CNN: the family that `lnnkb design` has for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lnnkb.engine.families import example_command, family_page
from lnnkb.engine.settings import Settings
from lnnkb.queries.answers import NamedFamily, QueryReport

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture


def family_overview(name: str, family: Architecture, settings: Settings) -> QueryReport:
    """The verdict is unknown: networks of one name differ in their layers and sizes."""
    report = QueryReport(name, settings.platform, settings.asked_release, "unknown")
    command = f"{example_command(family, str(settings.chip))} --out-dir candidates"
    report.family = NamedFamily(family.family, " ".join(family.summary.split()), family_page(family), command)
    report.notes = [
        f"{name} is a kind of network, and only a whole network has a verdict. Judge one that you have with "
        f"`lnnkb check` or lnnkb.torch.check. To start anew, `lnnkb design {family.family}` sizes one for your chip."
    ]
    return report
