from __future__ import annotations

from lnnkb.records.models.base import Id, Name, Record
from lnnkb.records.models.chip import Link
from lnnkb.records.part import Part


class Depth(Part):
    counts: str
    """What one step of depth adds, in the plural."""
    least: int
    usual: int
    most: int

    def check(self) -> None:
        if not 0 <= self.least <= self.usual <= self.most:
            raise ValueError("`least`, `usual` and `most` must not be negative, and must not fall")


class Trained(Part):
    """A result of benchmarks/families.py: the first candidate for these requirements, trained and then packed."""

    data: str
    requirements: str
    """The options of `lnnkb design`."""
    width: int
    depth: int
    parameters: int
    macs: int
    share_mem_bytes: int
    psram_bytes: int
    epochs: int
    float_accuracy: float
    accuracy: float
    """Of the package, on the simulator."""


class Architecture(Record):
    """A family of networks, which `lnnkb design` sizes by its width and depth."""

    family: Id
    title: str
    summary: str
    also: list[str] = []
    """Other names that lead here, such as those of the architecture and its kin."""
    paper: str
    source: Link
    blocks: Id
    """The record in blocks/ that it is built from."""
    axes: list[Name]
    """Of the input. The first is the batch."""
    input_means: str
    example: list[int]
    classes: int = 0
    """An example of their number; 0 if the family takes none."""
    outputs: str
    """What the network returns, and how it is trained."""
    widths: list[int]
    depth: Depth
    code: str
    """A Jinja template of the PyTorch file. It is given the axes, `classes`, `width`, `depth` and `halved`."""
    trained: list[Trained] = []

    def check(self) -> None:
        if not self.axes or len(self.example) != len(self.axes):
            raise ValueError("`example` needs one size for each of `axes`")
        if not self.widths or self.widths[0] < 1 or self.widths != sorted(set(self.widths)):
            raise ValueError("`widths` must be positive, and must rise")
