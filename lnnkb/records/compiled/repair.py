from typing import Any, Literal

from lnnkb.records.compiled.base import Record, Scope
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.compiled.operator import Rule
from lnnkb.records.terms import Level


@frozen
class Repair(Record, Scope):
    repair: str
    summary: str
    grade: Literal["exact", "approximate"]
    error: str
    cost: str
    removes: list[str]
    order: int
    function: str
    constants: dict[str, Any]
    trials: list[Rule]
    """Its probes as `lnnkb verify` measures them: the rejecting side as it is, the accepting side once repaired."""
    evidence: dict[str, Level]
    """Its weakest trial's level, by `RELEASE/PLATFORM`."""
