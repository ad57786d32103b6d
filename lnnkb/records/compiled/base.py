from dataclasses import dataclass
from typing import Any

Probe = dict[str, Any]


@dataclass(frozen=True)
class Record:
    file: str
    """Its path within the matrix."""


@dataclass(frozen=True)
class Source:
    thinker: str
    file: str
    note: str


@dataclass(frozen=True)
class Scope:
    platforms: list[str]
    releases: list[str]
    thinker: str
    """The range of releases as written."""
    when: str


@dataclass(frozen=True)
class Case(Scope):
    value: str


Formula = list[Case]
"""The first case that applies gives the value."""
