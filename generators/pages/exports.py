"""What Linger makes of each PyTorch construct, and the rules of the export stage."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.guards import guard_words
from generators.markup import blocks, bullets, code, codes, heading, labelled, page, small, table, text

if TYPE_CHECKING:
    from lnnkb.records.models.export import Export, ExportCondition, ExportResult, LingerScope

_ROLES = {
    "quantizes": "quantized",
    "keeps": "passes on what it is given",
    "untracks": "passes integers on, which Linger then takes for floats",
    "removed": "removed",
}


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records: list[Export] = sorted(catalog.matrix.exports, key=lambda it: it.name.lower())
    yield page(
        "reference/exports.md",
        heading(1, "What Linger exports"),
        "`lnnkb check` judges a float model by these records. The first result that fits applies; where none does, "
        "the construct stays in float.",
        *(_construct(catalog, record) for record in records),
    )


def _construct(catalog: Catalog, record: Export) -> str:
    variants: dict[str, list[ExportCondition]] = defaultdict(list)
    for condition in record.conditions:
        variants[condition.id].append(condition)
    rows = (
        (_scope(catalog, it) or "any", _becomes(catalog, record, it), _ROLES.get(it.role, it.role))
        for it in record.results
    )
    return blocks(
        heading(2, text(record.name), record.name),
        text(record.summary),
        table(("Case", "Exported as", "Role"), rows),
        labelled("Where that has no path", text(record.advice)),
        *(_rule(catalog, record, conditions) for conditions in variants.values()),
        small(f"Read from Linger's {codes(record.sources)}.") if record.sources else "",
    )


def _becomes(catalog: Catalog, record: Export, result: ExportResult) -> str:
    return ", ".join(map(catalog.operator_link, [result.becomes] if result.becomes else record.onnx))


def _scope(catalog: Catalog, scope: LingerScope) -> str:
    parts = (
        f"Linger {text(', '.join(scope.lingers))}" * (len(scope.lingers) < len(catalog.matrix.toolchains.linger)),
        ", ".join(scope.platforms) * (len(scope.platforms) < len(catalog.platforms)),
        catalog.releases_note(scope.releases),
        guard_words(catalog, scope.when),
    )
    return "; ".join(filter(None, parts))


def _rule(catalog: Catalog, record: Export, variants: list[ExportCondition]) -> str:
    def statement(condition: ExportCondition) -> str:
        scope = _scope(catalog, condition)
        return (scope and f"<em>{scope}:</em> ") + text(f"{condition.says} {condition.effect}")

    advice = " ".join(dict.fromkeys(text(it.advice) for it in variants))
    leads = ", ".join(map(catalog.rule_link, dict.fromkeys(it.alternative for it in variants if it.alternative)))
    first = variants[0]
    return blocks(
        heading(
            4, f"{code(first.rule)} {small(f'{first.severity}, stage: {first.stage}')}", f"{record.name}-{first.id}"
        ),
        bullets(map(statement, variants)),
        labelled("What to do", advice + (leads and f" See {leads}.")),
    )
