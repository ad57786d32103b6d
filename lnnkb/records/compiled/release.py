from dataclasses import dataclass
from typing import Literal

from lnnkb.records.compiled.base import Record


@dataclass(frozen=True)
class Installation:
    requirements: list[str]
    pythons: list[str]


@dataclass(frozen=True)
class Release(Record):
    """A release of Thinker, with all that it inherits."""

    version: str
    extends: str
    like: str
    status: Literal["measured", "read"]
    repository: str
    commit: str
    default_platform: str
    option_defaults: dict[str, int | bool]
    messages: dict[str, str]
    passes: dict[str, str | None]
    install: Installation | None
    note: str
    packers: list[str]
    """The identities of the packers that its evidence came from."""


@dataclass(frozen=True)
class LingerRelease:
    version: str
    repository: str
    commit: str
    only_read: bool
    disables_by_glob: bool
    note: str


@dataclass(frozen=True)
class Toolchains(Record):
    since: str
    thinker: list[Release]
    """Oldest first."""
    linger: list[LingerRelease]
