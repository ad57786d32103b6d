"""The range of sizes over which an operator was measured. It follows from the observations; nobody writes it."""

import re
from collections.abc import Mapping
from typing import Any

MEASURES = ("an input", "an output", "the weight tensor", "a leading axis", "the second-to-last axis", "the last axis")
Sizes = tuple[int, ...]
"""One number for each of MEASURES."""
Ranges = dict[tuple[str, str], Sizes]
"""By release and platform."""

SIZES_PATTERN = rf"^(\w+:( \d{{1,12}}){{{len(MEASURES)}}})?$"
_CEILINGS = {"MOST": 1 << 23, "MANY": 32000}
_GROWS = re.compile(rf"\b({'|'.join(_CEILINGS)})\b")


def sizes_text(operator: str, sizes: list[Sizes]) -> str:
    return f"{operator}: {' '.join(str(max(column)) for column in zip(*sizes, strict=True))}" if sizes else ""


def measured_ranges(observed: Mapping[tuple[str, str, str], Any]) -> dict[str, Ranges]:
    """By operator, from observations by probe, release and platform. A mere run counts only where nothing matched."""
    found: dict[str, dict[str, Ranges]] = {"ran": {}, "matched": {}}
    for (_, release, platform), seen in observed.items():
        if seen.sizes and seen.outcome in found:
            operator, _, numbers = seen.sizes.partition(":")
            ranges, sizes = found[seen.outcome].setdefault(operator, {}), tuple(map(int, numbers.split()))
            ranges[release, platform] = tuple(map(max, sizes, ranges.get((release, platform), sizes)))
    operators = {*found["ran"], *found["matched"]}
    return {name: found["ran"].get(name, {}) | found["matched"].get(name, {}) for name in operators}


def ceiling(probe: object) -> int:
    """How far the probe may grow; 0 if none of its sizes is written as `MOST` or `MANY`."""
    return _CEILINGS[found[0]] if (found := _GROWS.search(str(probe))) else 0


def at_size(written: Any, size: int) -> Any:
    if isinstance(written, dict):
        return {key: at_size(value, size) for key, value in written.items()}
    if isinstance(written, list):
        return [at_size(value, size) for value in written]
    if isinstance(written, str):
        return size if _GROWS.fullmatch(written) else _GROWS.sub(str(size), written)
    return written
