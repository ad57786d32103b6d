from dataclasses import dataclass

from lnnkb.records.compiled.base import Record
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.terms import ProbeOutcome, ProbeSide


@dataclass(frozen=True)
class Observation:
    """What the toolchain did with one probe."""

    outcome: ProbeOutcome
    reason: str = ""
    share_mem: int | None = None
    outputs: str = ""

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason[:160]}" if self.reason else self.outcome


@frozen
class EvidenceLine:
    rule: str
    side: ProbeSide
    probe: str
    platforms: list[str]
    releases: list[str]
    outcome: ProbeOutcome
    reason: str
    share_mem: int | None
    outputs: str


@frozen
class ToolIdentity:
    release: str
    tool: str
    platform: str
    states: str
    digest: str


@frozen
class Evidence(Record):
    tools: list[ToolIdentity]
    observations: list[EvidenceLine]
    tested: dict[str, list[str]]
