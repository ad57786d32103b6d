from typing import Any

from lnnkb.records.compiled.frozen import frozen

Probe = dict[str, Any]


@frozen
class Record:
    file: str
    """Its path within the matrix."""


@frozen
class Source:
    thinker: str
    file: str
    note: str


@frozen
class Scope:
    platforms: list[str]
    releases: list[str]
    thinker: str
    """The range of releases as written."""
    when: str


@frozen
class Case(Scope):
    value: str


Formula = list[Case]
"""The first case that applies gives the value."""
