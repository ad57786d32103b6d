from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from lnnkb.records.models.base import Record
from lnnkb.records.part import Folded, Part, Written
from lnnkb.records.ranges import SIZES_PATTERN
from lnnkb.records.terms import ProbeOutcome, ProbeSide


@dataclass(frozen=True)
class Observation:
    """What the toolchain did with one probe."""

    outcome: ProbeOutcome
    reason: str = ""
    share_mem: int | None = None
    outputs: str = ""
    grown: int | None = None
    sizes: str = ""

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason[:160]}" if self.reason else self.outcome


class EvidenceLine(Part):
    """What happened to one probe, on every platform and release where the same happened."""

    rule: str
    side: ProbeSide
    probe: str
    """A digest of the probe and all that it is built from."""
    platforms: list[str]
    releases: list[str]
    outcome: ProbeOutcome
    reason: str = ""
    share_mem: int | None = None
    """The bytes of shared memory that the packer planned."""
    outputs: str = ""
    """The shapes of the package's outputs, sorted: "1x16 1x8x4"."""
    grown: int | None = None
    """The size that the probe was grown to."""
    sizes: Annotated[str, Written(pattern=SIZES_PATTERN)] = ""
    """The probe's operator, and its largest input, output, weights, leading axis, second-to-last and last axis."""


class ToolIdentity(Part):
    """A vendor's program from which a release's observations came."""

    release: str
    tool: str
    platform: str = ""
    states: str = ""
    """The release that it gives as its own."""
    digest: str
    """Of the packer's source, or of the simulator as it was built."""


class Evidence(Record):
    """What `lnnkb verify` observed. Never edited by hand."""

    format_version: Folded[Literal[2]]  # type: ignore[assignment]
    tools: list[ToolIdentity] = []
    observations: list[EvidenceLine] = []
    tested: dict[str, list[str]] = {}
    """For each rule, digests of the forms of its test that lnnkb has held against these observations."""
