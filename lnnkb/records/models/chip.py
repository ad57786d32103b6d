from __future__ import annotations

from typing import Annotated, Literal

from lnnkb.records.models.base import Id, Record
from lnnkb.records.part import Derived, Part, Written

PartNumber = Annotated[str, Written(pattern=r"^[A-Z][A-Z0-9-]*$")]
Link = Annotated[str, Written(pattern=r"^https://[A-Za-z0-9._~:/?#@&=+%,-]+$")]


class Chip(Part):
    part: PartNumber
    """As it is printed on the chip."""
    also: list[PartNumber] = []
    """Shorter forms that can mean no other part."""
    psram_bytes: int
    npu: bool = True
    platform: Derived[str] = ""
    source: Derived[str] = ""


class Sdk(Part):
    """A vendor's SDK, by its sample of Thinker."""

    sdk: Id
    """The name that --budget takes."""
    title: str
    thinker: str
    """The release of the runtime that it holds."""
    sample: str
    """The sample's folder within the SDK."""
    share_mem_bytes: int
    psram_buffer_bytes: int
    """The sample's two pools. It keeps the package in flash."""
    size_settings: dict[Literal["package", "share_mem", "psram"], str]
    """The names under which its configuration holds these sizes."""
    package_address: str
    share_mem_placement: str
    psram_placement: str
    """In C: the package's address, and the attributes that put an array into each memory."""
    startup: list[str]
    """The functions by which it starts the hardware."""
    burn: str
    """The command that flashes the file PACKAGE."""
    source: Link
    platform: Derived[str] = ""


class Series(Record):
    """The part numbers of one platform, and the SDKs for them."""

    platform: str
    source: Link
    """The table that the parts were read from."""
    parts: list[Chip]
    sdks: list[Sdk] = []


class Sighting(Record):
    """What someone saw on a real chip. It holds for all parts of that platform, with that release of Thinker."""

    sighting: Id
    part: PartNumber
    thinker: str
    pattern: list[str]
    """Operators of the package, of which each reads the result of the one before it."""
    outcome: Literal["hangs", "fails", "miscomputes", "works"]
    says: str
    """What was run, and what happened."""
    advice: str = ""
    source: Link
    self_test: str = ""
    """The line that the self-test of `lnnkb firmware` printed."""
    confirmed: bool = False
    """A second person saw the same, with a published reproducer. A confirmed failure blocks a model."""
    platform: Derived[str] = ""

    def check(self) -> None:
        if not self.pattern:
            raise ValueError("`pattern` needs at least one operator")
        if self.self_test and "bits=64" in self.self_test.split():
            raise ValueError("this line of the self-test is from a computer, and not from a chip")
        if self.self_test and f"thinker={self.thinker}" not in self.self_test.split():
            raise ValueError(f"the line of the self-test does not say thinker={self.thinker}")
        if self.self_test and ("result=pass" in self.self_test.split()) != (self.outcome == "works"):
            raise ValueError(f"the line of the self-test does not fit the outcome {self.outcome!r}")
