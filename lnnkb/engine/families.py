"""Finding a family of networks by the names that people use for it."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

from lnnkb.records.matrix import Matrix

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture


def family_names(family: Architecture) -> list[str]:
    return [family.family, family.title, *family.also]


def family_named(matrix: Matrix, name: str) -> Architecture | None:
    """Case, spaces and punctuation do not count. A family's own name wins over another's second name."""
    named = {_plain(other): family for family in matrix.families for other in family_names(family)}
    return (named | {_plain(family.family): family for family in matrix.families}).get(_plain(name))


def family_page(family: Architecture) -> str:
    return f"families/{family.family}/"


def example_command(family: Architecture, chip: str) -> str:
    classes = f" --classes {family.classes}" * bool(family.classes)
    return f"lnnkb design {family.family} -p {chip} --input {','.join(map(str, family.example))}{classes}"


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
