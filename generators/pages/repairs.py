"""Each repair of `lnnkb fix`, with the rules that it removes and its evidence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import REPAIRS, Catalog, level_label
from generators.markup import blocks, heading, labelled, page, small, text

if TYPE_CHECKING:
    from lnnkb.records.models.repair import Repair


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    yield page(
        REPAIRS,
        heading(1, "Repairs"),
        "What `lnnkb fix` can do to a model or to the packer's options. An exact repair keeps the values; an "
        f"approximate one is applied only on request. The evidence is that of a repair's weakest probe on Thinker "
        f"{catalog.release}.",
        *(_repair(catalog, record) for record in catalog.matrix.repairs),
    )


def _repair(catalog: Catalog, record: Repair) -> str:
    levels = {name: record.evidence.get(catalog.target(name).key) for name in catalog.platforms}
    return blocks(
        heading(2, record.repair, record.repair),
        small(" · ".join(filter(None, (record.grade, catalog.releases_note(record.releases))))),
        text(f"{record.summary} {record.error} {record.cost}"),
        labelled("Removes", ", ".join(map(catalog.rule_link, record.removes))),
        labelled("Evidence", ", ".join(f"{name} {level_label(level)}" for name, level in levels.items() if level)),
    )
