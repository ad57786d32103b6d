from dataclasses import replace

from lnnkb.records.compiled.base import Formula, Record, Source
from lnnkb.records.compiled.frozen import frozen


@frozen
class Limit:
    value: Formula
    means: str


@frozen
class WithoutRuntime:
    says: str
    advice: str
    sources: list[Source]
    refused: dict[str, str]
    packed_since: dict[str, str]


@frozen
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
    needs_library: list[str]
    without_runtime: WithoutRuntime | None
    constants: dict[str, dict[str, int]]
    """By release: the limits and memory sizes that its own record states."""

    def on(self, release: str) -> "Platform":
        """With the memory sizes of that release."""
        if not (own := self.constants.get(release)):
            return self
        shared, psram = own.get("share_mem_bytes", self.share_mem_bytes), own.get("psram_bytes", self.psram_bytes)
        return replace(self, share_mem_bytes=shared, psram_bytes=psram)

    @property
    def title(self) -> str:
        """With its name on the box, as in `arcs (LS26)`."""
        return f"{self.platform} ({', '.join(self.chips)})" if self.chips else self.platform
