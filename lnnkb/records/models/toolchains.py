from lnnkb.records.models.base import Part, RecordFile


class Installation(Part):
    """How to make an environment in which the release's packer starts."""

    requirements: list[str]
    pythons: list[str]
    """Python versions on which those requirements install, preferred first."""


class ThinkerRelease(Part):
    version: str
    repository: str
    commit: str
    """The commit that `sources` refer to."""
    default_platform: str
    """What the packer takes a graph, or a node, for when it names no platform."""
    option_defaults: dict[str, int | bool]
    install: Installation | None = None
    note: str = ""
    """Said in every report on this release."""


class LingerRelease(Part):
    version: str
    repository: str
    commit: str
    note: str = ""


class Toolchains(RecordFile):
    """The Thinker and Linger releases that the matrix speaks of, oldest first."""

    thinker: list[ThinkerRelease]
    linger: list[LingerRelease]
