from __future__ import annotations

from lnnkb.records.models.base import Formula, Id, Name, Record, Source
from lnnkb.records.part import Derived, Folded


class Rewrite(Record):
    """One thing that the packer does to a graph before it judges it."""

    rewrite: Id
    summary: str
    order: int
    """Rewrites run from low to high."""
    function: Folded[Name | None] = None
    """The function in lnnkb.engine.rewrites that edits the graph, on releases whose `passes` name none."""
    thinker: Folded[str] = ""
    """Outside this range of releases it changes nothing. The conditions that are judged before it still are."""
    marks: dict[Id, str] = {}
    """What it writes on nodes, for conditions and guards to test with `'MARK' in marks`."""
    operators: dict[str, dict[Name, Formula]] = {}
    """The operators that it looks at, each with the function's parameters; `when` is the trigger."""
    constants: dict[Name, int | str | list[str]] = {}
    sources: list[Source] = []
    functions: Derived[dict[str, str]] = {}
    """By release. On a release that is left out, the pass changes nothing."""
