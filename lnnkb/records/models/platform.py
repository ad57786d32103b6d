from typing import Annotated

from pydantic import Field

from lnnkb.records.models.base import Formula, Name, Part, RecordFile, Source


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


class Platform(RecordFile):
    """A chip: its memory, its named limits and how the toolchain spells it."""

    platform: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
    summary: str
    spelling: str
    """The value of a node's `platform` attribute."""
    like: str = ""
    """A platform whose claims, conditions and limits hold here too. Its evidence does not."""
    share_mem_bytes: int
    psram_bytes: int
    precisions: list[str] = []
    limits: dict[Name, Limit] = {}
    """Read by expressions as `limits.NAME`."""
    probe_attributes: dict[str, str] = {}
    """Given to every quantized node of a probe, beside `platform`."""
    without_runtime: WithoutRuntime | None = None
