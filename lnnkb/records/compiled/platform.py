from dataclasses import dataclass

from lnnkb.records.compiled.base import Formula, Record, Source


@dataclass(frozen=True)
class Limit:
    value: Formula
    means: str


@dataclass(frozen=True)
class WithoutRuntime:
    says: str
    advice: str
    sources: list[Source]
    refused: dict[str, str]


@dataclass(frozen=True)
class Platform(Record):
    platform: str
    summary: str
    spelling: str
    chips: list[str]
    like: str
    share_mem_bytes: int
    psram_bytes: int
    precisions: list[str]
    limits: dict[str, Limit]
    probe_attributes: dict[str, str]
    without_runtime: WithoutRuntime | None

    @property
    def title(self) -> str:
        """With its name on the box, as in `arcs (LS26)`."""
        return f"{self.platform} ({', '.join(self.chips)})" if self.chips else self.platform
