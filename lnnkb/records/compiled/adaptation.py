from typing import Any, Literal

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.terms import Level


@frozen
class ModuleProbe:
    id: str
    layers: dict[str, str]
    forward: str
    input: list[int]
    state: list[int]
    around: Literal["convolution", "linear", "before", "behind", "none"]
    platforms: list[str]


@frozen
class Adaptation(Record):
    adaptation: str
    summary: str
    grade: Literal["exact", "substitution"]
    cost: str
    removes: list[str]
    unless_repaired: list[str]
    order: int
    function: str
    constants: dict[str, Any]
    probes: list[ModuleProbe]
    digest: str
    evidence: dict[str, Level]
    """Its weakest probe's level, by `RELEASE/PLATFORM`."""
