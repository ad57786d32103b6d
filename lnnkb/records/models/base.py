"""Parts that every kind of record uses."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from lnnkb.records.part import Derived, Folded, Part, Written

Id = Annotated[str, Written(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Name = Annotated[str, Written(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Expression = str
Probe = dict[str, Any]
"""Changes to an operator's example; docs/reference/records.md lists the keys."""


class Record(Part):
    format_version: Folded[Literal[2]]
    file: Derived[str] = ""
    """Its path within the matrix."""


class Source(Part):
    """Where a fact was read. The release's record gives the repository and the commit."""

    thinker: str
    file: str
    note: str = ""


class Scope(Part):
    platforms: list[str] = []
    """Empty means every platform."""
    since: Folded[str] = ""
    """The first release on which it holds. By default that of toolchains.yaml."""
    thinker: str = ""
    """A release range such as "<3.0.9" or "==3.0.7"."""
    when: Expression = ""
    releases: Derived[list[str]] = []


class Case(Scope):
    value: Annotated[Expression, Written(Expression | int | bool, read=str)]


def _as_cases(written: Expression | int | list[Case]) -> list[Case]:
    return written if isinstance(written, list) else [Case(value=str(written))]


Formula = Annotated[list[Case], Written(Expression | int | bool | list[Case], read=_as_cases)]
"""An expression, or cases of which the first that applies gives the value."""
