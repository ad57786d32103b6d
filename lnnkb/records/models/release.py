from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from lnnkb.records.models.base import Id, Name, Part, RecordFile, derived


class WrittenInstallation(Part):
    """How to make an environment in which the release's packer starts."""

    requirements: list[str]
    pythons: list[str]
    """Python versions on which those requirements install, preferred first."""


class WrittenRelease(RecordFile):
    """A release of Thinker. Of what it `extends`, it inherits all but `status`, `commit`, `install` and `note`."""

    version: str
    extends: str = ""
    status: Literal["measured", "read"] = "read"
    """Of a measured release, lint demands complete evidence. One that was read passes `pack` on sources."""
    repository: str = ""
    commit: str = ""
    """The commit that `sources` refer to."""
    default_platform: str = ""
    """What the packer takes a graph, or a node, for when it names no platform."""
    option_defaults: dict[str, int | bool] = {}
    messages: dict[Name, str] = {}
    """Regular expressions for the toolchain's wording, which a rule's `refusal` names as `{messages.NAME}`."""
    passes: dict[Id, Name | None] = {}
    """For each record in rewrites/, its function in lnnkb.engine.rewrites; null where the pass changes nothing."""
    install: WrittenInstallation | None = None
    note: str = ""
    """Said in every report on this release."""

    packers: SkipJsonSchema[list[str]] = derived([])


class WrittenLingerRelease(Part):
    version: str
    repository: str
    commit: str
    note: str = ""


class WrittenToolchains(RecordFile):
    """What the matrix speaks of, beside the records in releases/. A folder with this file is a whole matrix."""

    since: str
    """The release of Thinker from which a scope without a lower bound holds."""
    linger: list[WrittenLingerRelease]
    """Oldest first."""

    thinker: SkipJsonSchema[list[WrittenRelease]] = derived([])
