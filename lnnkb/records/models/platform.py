from __future__ import annotations

from typing import Annotated

from lnnkb.records.models.base import Formula, Name, Record, Source
from lnnkb.records.part import Derived, Part, Written


class Limit(Part):
    value: Formula
    means: str


class WithoutRuntime(Part):
    """Makes every claim definition-only on a platform that nothing can execute for."""

    says: str
    advice: str
    sources: list[Source]
    refused: dict[str, str] = {}
    """Operators that do not even pack, each with its `refusal` pattern."""
    packed_since: dict[str, str] = {}
    """For some of those: the release from which they pack after all. Their limits there are not recorded."""


class Platform(Record):
    """A chip: its memory, its named limits and how the toolchain spells it."""

    platform: Annotated[str, Written(pattern=r"^[a-z][a-z0-9_]*$")]
    summary: str
    spelling: str
    """The value of a node's `platform` attribute."""
    chips: list[str] = []
    """The names of its series, such as `LS26`, which stand for the platform. Part numbers are in parts/."""
    like: str = ""
    """A platform whose claims, conditions and limits hold here too. Its evidence does not."""
    share_mem_bytes: int
    psram_bytes: int
    precisions: list[str] = []
    limits: dict[Name, Limit] = {}
    """Read by expressions as `limits.NAME`."""
    probe_attributes: dict[str, str] = {}
    """Given to every quantized node of a probe, beside `platform`."""
    needs_library: list[str] = []
    """Operators whose kernels call a library that the simulator can be built without. Runs may stay unmeasured."""
    without_runtime: WithoutRuntime | None = None

    constants: Derived[dict[str, dict[str, int]]] = {}
    """By release: the limits and memory sizes that its own record states."""

    def on(self, release: str) -> Platform:
        """With the memory sizes of that release."""
        if not (own := self.constants.get(release)):
            return self
        return self.replaced(**{size: own[size] for size in ("share_mem_bytes", "psram_bytes") if size in own})

    @property
    def title(self) -> str:
        """With its name on the box, as in `arcs (LS26)`."""
        return f"{self.platform} ({', '.join(self.chips)})" if self.chips else self.platform
