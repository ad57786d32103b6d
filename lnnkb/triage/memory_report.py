"""The memory report that tpacker writes in dump mode. It gives sizes, and does not say whether they fit."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_SECTION = re.compile(r"\|\s*MemType\.(\w+)\s+total size:\s*(\d{1,18})\b")
# A name longer than its column runs into the block's number.
_ROW = re.compile(r"\|(\S.*?)\s*(-1|\d{1,4})\s+\d{1,9}\s+(?:\d{1,9}|INF)\s+(\d{1,18})\s*\|")
_KINDS = {"dma_buffer": "dma", "workspace": "workspace"}


@dataclass
class Section:
    memory: str
    total: int
    line: int
    rows: list[tuple[str, str, int]] = field(default_factory=list)
    """Name, block and bytes."""

    def overflow(self, capacity: int) -> str:
        """The sentence that signatures match. A shared block counts for its largest occupant."""
        blocks = {block if block != "-1" else name: (name, size) for name, block, size in self.by_size()}
        shares: Counter[str] = Counter()
        for name, size in blocks.values():
            shares[next((kind for start, kind in _KINDS.items() if name.startswith(start)), "tensors")] += size
        text = f"memory report: {self.memory} overflows with {self.total} of {capacity} bytes"
        for kind, size in shares.most_common(1):
            largest = ", ".join(f"{name} {size}" for name, _, size in reversed(self.by_size()[-3:]))
            text += f", mostly {kind} ({size} bytes); largest: {largest}"
        return text

    def by_size(self) -> list[tuple[str, str, int]]:
        return sorted(self.rows, key=lambda row: row[2])


def read_sections(lines: Sequence[str]) -> list[Section]:
    sections: list[Section] = []
    for number, line in enumerate(lines, 1):
        if heading := _SECTION.match(line):
            sections.append(Section(heading[1], int(heading[2]), number))
        elif sections and (row := _ROW.fullmatch(" ".join(line.split()))):
            sections[-1].rows.append((row[1], row[2], int(row[3])))
    return sections


def overflows(sections: Sequence[Section], capacities: Mapping[str, int]) -> list[tuple[str, int]]:
    """A sentence and a line number for each memory that is too small."""
    return [
        (it.overflow(capacities[it.memory]), it.line)
        for it in sections
        if it.total > capacities.get(it.memory, it.total)
    ]
