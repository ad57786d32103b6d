"""Parts that every kind of record uses."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from lnnkb.records.expression.syntax import conjunction
from lnnkb.records.part import Derived, Folded, Part, Written

Id = Annotated[str, Written(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Name = Annotated[str, Written(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Expression = str
Test = Annotated[str, Written(Expression | list[Expression], read=conjunction)]
"""An expression, or a list of clauses that must all hold."""
Probe = dict[str, Any]
"""Changes to an operator's example; docs/reference/records.md lists the keys."""


class Record(Part):
    format_version: Folded[Literal[3]]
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
    when: Test = ""
    releases: Derived[list[str]] = []


class Changing(Scope):
    """Something whose `cases` say how it differs on some platforms, releases or nodes."""

    lifted: Folded[bool] = False
    """In a case: it does not hold there."""
    at: Derived[list[str | int]] = []
    """Its place within its file."""


class Case(Scope):
    value: Annotated[Expression, Written(Expression | int | bool, read=str)]


class History(Part):
    """A value that differs between platforms, releases or nodes."""

    value: Expression | int | bool | None = None
    """It counts where no case applies."""
    cases: list[Case] = []
    """The last that applies wins."""


def _as_cases(written: Expression | int | History) -> list[Case]:
    history = written if isinstance(written, History) else History(value=written)
    return [*reversed(history.cases), *([] if history.value is None else [Case(value=str(history.value))])]


Formula = Annotated[list[Case], Written(Expression | int | bool | History, read=_as_cases)]
"""A file gives an expression or a History. Once read, its cases stand in the order in which they are tried."""
