"""Sizes of memory and times as people type them."""

import re
import unicodedata
from decimal import Decimal

_SIZE = re.compile(r"0x(?P<hex>[0-9a-f]{1,15})|(?P<number>\d{1,18}(?:\.\d{1,9})?) *(?:(?P<unit>[kmg])i?)?(?:b|bytes?)?")
_TIME = re.compile(r"(?P<number>\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}) *(?P<unit>\w+)")
_SECONDS = {"s": 1, "秒": 1, "ms": 1000, "毫秒": 1000, "us": 10**6, "μs": 10**6, "微秒": 10**6}
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")


def parse_size(text: str) -> int:
    """A kilobyte has 1024 bytes, as in the vendor's tables. Raises ValueError."""
    found = _SIZE.fullmatch(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).strip().lower()))
    if found and found["hex"]:
        return int(found["hex"], 16)
    if not found or ("." in found["number"] and not found["unit"]):
        raise ValueError("give a whole number of bytes, or a size such as 200KB, 1.5 MiB or 0x58000")
    return int(Decimal(found["number"]) * 1024 ** " kmg".index(found["unit"] or " "))


def parse_time(text: str) -> float:
    """In seconds. A bare number could mean any unit, so it is refused. Raises ValueError."""
    found = _TIME.fullmatch(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).strip().lower()))
    if not found or found["unit"] not in _SECONDS or not Decimal(found["number"]):
        raise ValueError("give a time above zero with its unit, such as 10ms, 500us or 0.2s")
    return float(Decimal(found["number"]) / _SECONDS[found["unit"]])


def show_time(milliseconds: float) -> str:
    return f"{milliseconds:,.0f} ms" if milliseconds >= 100 else f"{milliseconds:.3g} ms"


def spell_time(seconds: float) -> str:
    """As `parse_time` takes it again."""
    return f"{1000 * seconds:.9f}".rstrip("0").rstrip(".") + "ms"
