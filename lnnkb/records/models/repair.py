from __future__ import annotations

from typing import Any, Literal

from lnnkb.records.models.base import Id, Name, Probe, Record, Scope
from lnnkb.records.models.operator import Rule
from lnnkb.records.part import Derived, Folded, Part
from lnnkb.records.terms import Level


class RepairProbe(Part):
    """A graph that has the fault. As it is, it must be refused or compute wrong values; repaired, it must work."""

    id: Id
    probe: Probe
    """As a rule's probe, with `op` for the operator whose example it changes."""
    platforms: list[str] = []
    """Where it has the fault. Empty means wherever the repair applies."""
    since: str = ""
    thinker: str = ""
    reaches: Literal["packed", "matched"] = "matched"
    because: str = ""
    """Why it stops at `packed`."""


class Repair(Scope, Record):
    """One thing that `lnnkb fix` can do to a model or to the packer's options."""

    repair: Id
    summary: str
    grade: Literal["exact", "approximate"]
    """`exact` keeps the values that the reference gives for the original; `approximate` is applied only on request."""
    error: str = ""
    """For an approximate repair: how far the values move."""
    cost: str = ""
    """What it costs in time or memory on the chip, where that is worth a warning."""
    removes: list[str]
    """Rule ids, or globs of them such as `*/platform-quant`. Compiling spells the globs out."""
    order: int
    """Of several repairs for one rule, the lowest is tried first."""
    function: Name
    """The function in lnnkb.repair.functions that makes the change."""
    constants: dict[Name, Any] = {}
    platforms: list[str] = []
    """Empty means every platform that has a runtime."""
    since: Folded[str] = ""
    thinker: str = ""
    """With `since`, the releases on which it is tried."""
    probes: Folded[list[RepairProbe]]

    when: Derived[str] = ""
    trials: Derived[list[Rule]] = []
    """Its probes as `lnnkb verify` measures them: the rejecting side as it is, the accepting side once repaired."""
    evidence: Derived[dict[str, Level]] = {}
    """Its weakest probe's level, by release and platform."""
