from typing import Literal

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen


@frozen
class Installation:
    requirements: list[str]
    pythons: list[str]


@frozen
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


@frozen
class LingerRelease:
    version: str
    repository: str
    commit: str
    only_read: bool
    disables_by_glob: bool
    note: str


@frozen
class Toolchains(Record):
    since: str
    thinker: list[Release]
    """Oldest first."""
    linger: list[LingerRelease]
