"""One difference, as a user would put it."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["widened", "narrowed", "changed", "added", "removed", "evidence", "probes", "reworded"]


@dataclass(frozen=True)
class FieldChange:
    what: str
    """The field; empty for a rule's limit itself."""
    old: str | None
    """None where there was nothing."""
    new: str | None


@dataclass
class Change:
    subject: str
    """A rule id, an operator, or a record such as `platforms/arcs`."""
    kind: Kind
    edits: tuple[FieldChange, ...] = ()
    where: str = ""
    """Which variant of the rule."""
    old_evidence: str | None = None
    new_evidence: str | None = None
    platforms: list[str] = field(default_factory=list)
    releases: list[str] = field(default_factory=list)
