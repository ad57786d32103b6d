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
    like: str
    share_mem_bytes: int
    psram_bytes: int
    precisions: list[str]
    limits: dict[str, Limit]
    probe_attributes: dict[str, str]
    without_runtime: WithoutRuntime | None
