from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from lnnkb.records.models.base import Name, Part, RecordFile, WrittenFormula, WrittenSource, derived


class WrittenLimit(Part):
    value: WrittenFormula
    means: str


class WrittenWithoutRuntime(Part):
    """Makes every claim definition-only on a platform that nothing can execute for."""

    says: str
    advice: str
    sources: list[WrittenSource]
    refused: dict[str, str] = {}
    """Operators that do not even pack, each with its `refusal` pattern."""
    packed_since: dict[str, str] = {}
    """For some of those: the release from which they pack after all. Their limits there are not recorded."""


class WrittenPlatform(RecordFile):
    """A chip: its memory, its named limits and how the toolchain spells it."""

    platform: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
    summary: str
    spelling: str
    """The value of a node's `platform` attribute."""
    chips: list[str] = []
    """How the names on the box begin, such as `LS26`. Any such name stands for the platform."""
    like: str = ""
    """A platform whose claims, conditions and limits hold here too. Its evidence does not."""
    share_mem_bytes: int
    psram_bytes: int
    precisions: list[str] = []
    limits: dict[Name, WrittenLimit] = {}
    """Read by expressions as `limits.NAME`."""
    probe_attributes: dict[str, str] = {}
    """Given to every quantized node of a probe, beside `platform`."""
    needs_library: list[str] = []
    """Operators whose kernels call a library that the simulator can be built without. Runs may stay unmeasured."""
    without_runtime: WrittenWithoutRuntime | None = None

    constants: SkipJsonSchema[dict[str, dict[str, int]]] = derived({})
