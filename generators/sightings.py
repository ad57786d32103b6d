"""Reports from chips, as they stand beside a verdict."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import bullets, callout, link

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Sighting

PAGE = "platforms/reports.md"


def headline(catalog: Catalog, sighting: Sighting) -> str:
    where = f"on {sighting.part} with Thinker {sighting.thinker}"
    standing = "confirmed" if sighting.confirmed else "not confirmed"
    return catalog.told(f"{' → '.join(sighting.pattern)} {sighting.outcome} {where} ({standing})")


def source_link(address: str) -> str:
    """The record's schema allows no character that could end the link."""
    return f"[source]({address})"


def reports_on(catalog: Catalog, operators: Collection[str]) -> str:
    fitting = (sighting for sighting in catalog.matrix.sightings if not {*sighting.pattern}.isdisjoint(operators))
    source = catalog.say("source")
    items = (
        f"{link(headline(catalog, found), f'{PAGE}#{found.sighting}')}, [{source}]({found.source})" for found in fitting
    )
    return callout("warning", catalog.say("Seen on a chip"), bullets(items))
