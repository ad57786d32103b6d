"""Sizes of memory as people type them."""

import re
import unicodedata
from decimal import Decimal

_SIZE = re.compile(r"0x(?P<hex>[0-9a-f]{1,15})|(?P<number>\d{1,18}(?:\.\d{1,9})?) *(?:(?P<unit>[kmg])i?)?(?:b|bytes?)?")
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")


def parse_size(text: str) -> int:
    """A kilobyte has 1024 bytes, as in the vendor's tables. Raises ValueError."""
    found = _SIZE.fullmatch(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).strip().lower()))
    if found and found["hex"]:
        return int(found["hex"], 16)
    if not found or ("." in found["number"] and not found["unit"]):
        raise ValueError("give a whole number of bytes, or a size such as 200KB, 1.5 MiB or 0x58000")
    return int(Decimal(found["number"]) * 1024 ** " kmg".index(found["unit"] or " "))
