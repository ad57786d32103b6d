from dataclasses import dataclass

from lnnkb.records.compiled.base import Record
from lnnkb.records.terms import ProbeOutcome, ProbeSide


@dataclass(frozen=True)
class Observation:
    """What the toolchain did with one probe."""

    outcome: ProbeOutcome
    reason: str = ""
    share_mem: int | None = None

    def __str__(self) -> str:
        return f"{self.outcome}: {self.reason[:160]}" if self.reason else self.outcome


@dataclass(frozen=True)
class EvidenceLine:
    rule: str
    side: ProbeSide
    probe: str
    platforms: list[str]
    releases: list[str]
    outcome: ProbeOutcome
    reason: str
    share_mem: int | None


@dataclass(frozen=True)
class ToolIdentity:
    release: str
    tool: str
    platform: str
    states: str
    digest: str


@dataclass(frozen=True)
class Evidence(Record):
    tools: list[ToolIdentity]
    observations: list[EvidenceLine]
    tested: dict[str, list[str]]
