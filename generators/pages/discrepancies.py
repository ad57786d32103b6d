"""Where the vendor's documents and its tools disagree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import code, heading, lines, page, section, small, table, text
from lnnkb import RecordError
from lnnkb.inspection import at_least

if TYPE_CHECKING:
    from lnnkb.records.models.discrepancy import Discrepancies


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records: list[Discrepancies] = catalog.matrix.discrepancies
    yield page(
        "troubleshooting/vendor-documents.md",
        heading(1, "Where the vendor's documents disagree with its tools"),
        "The matrix follows the tools. Each entry names the document, in the vendor's repository, and the rules whose "
        "evidence shows what happens.",
        *(section(2, text(f"{it.tool} {it.release}"), _table(catalog, it)) for it in reversed(records)),
    )


def _table(catalog: Catalog, record: Discrepancies) -> str:
    def evidence(rule_id: str) -> str:
        levels = [target.level(rule) for rule in catalog.matrix.rules(rule_id) for target in catalog.targets(rule)]
        if not levels:
            raise RecordError(f"{record.file}: there is no rule {rule_id}")
        measured = any(at_least(level, "packed") for level in levels)
        return f"{catalog.rule_link(rule_id, text(rule_id))} {small('measured' if measured else 'not measured')}"

    rows = (
        (
            lines(text(it.documented), small(code(it.file))),
            text(it.actual),
            lines(*map(evidence, it.rules), text(it.basis)),
        )
        for it in record.discrepancies
    )
    return table(("The document says", "What happens", "Evidence"), rows)
