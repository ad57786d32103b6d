from __future__ import annotations

from lnnkb.records.models.base import Record
from lnnkb.records.part import Part


class Discrepancy(Part):
    file: str
    """Within the repository."""
    documented: str
    actual: str
    rules: list[str] = []
    """The rules whose evidence shows what really happens."""
    basis: str = ""
    """How it is known, where no rule covers it."""


class Discrepancies(Record):
    """Where one release's own documents and its behaviour disagree."""

    tool: str
    release: str
    discrepancies: list[Discrepancy]
