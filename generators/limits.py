"""A condition's limit in the few words that fit a table cell, and tables of them with the platforms side by side."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import lines, number, small, text
from lnnkb.inspection import Target

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Condition, Operator

APPLIES = "applies"


def limit_cell(operator: Operator, variants: Sequence[Condition], target: Target) -> str:
    cells = []
    for condition in filter(target.covers, variants):
        limit = _structured(condition) or _bounds(operator, condition, target) or APPLIES
        guard = text(condition.where) or ("in some cases" if condition.when else "")
        cells.append(lines(limit, small(guard)))
    return lines(*dict.fromkeys(cells))


def subject(catalog: Catalog, variants: Sequence[Condition]) -> str:
    """What the rule is about, without a number that would hold for one platform only."""
    first = next((it for it in variants if catalog.release in it.releases), variants[0])
    if first.attribute or first.tensor:
        return text(first.attribute or f"tensor {first.tensor}")
    targets = [catalog.target(name) for name in first.platforms]
    sentences = {target.wording.fill(it.says) for it in variants for target in targets if target.covers(it)}
    same = len({it.says for it in variants if catalog.release in it.releases}) == 1
    if same and len(sentences) == 1:
        return text(sentences.pop())
    return ""


def _structured(condition: Condition) -> str:
    ranks = condition.rank if isinstance(condition.rank, list) else [condition.rank]
    low, high = condition.min, condition.max
    span = f"{low} to {high}" if None not in (low, high) else f"≥ {low}" if low is not None else f"≤ {high}"
    parts = (
        ", ".join(map(str, (*condition.dtype, *condition.one_of))),
        f"rank {' or '.join(map(str, ranks))}" if ranks else "",
        condition.layout,
        {True: "constant", False: "not constant", None: ""}[condition.constant],
        span if (low, high) != (None, None) else "",
        "power of two" * condition.power_of_two,
    )
    fallback = (
        f"{condition.length} values"
        if condition.length
        else "required" * bool(condition.required or condition.requires)
    )
    return text("; ".join(filter(None, parts)) or fallback)


def _bounds(operator: Operator, condition: Condition, target: Target) -> str:
    """The platform's named limits that stand on the right of a test of the form `size <= limit`."""
    test = ast.parse(" ".join(condition.test.split()), mode="eval").body
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.LtE)):
        return ""
    values = set(_plain_values(operator, test.comparators[0], target))
    return "" if None in values else f"≤ {' or '.join(map(number, sorted(values, key=str)))}"


def _plain_values(operator: Operator, bound: ast.expr, target: Target) -> Iterator[object]:
    """Every value that the bound can have; None for one that takes arithmetic."""
    name = ast.unparse(bound)
    cases = operator.let.get(name)
    if isinstance(bound, ast.IfExp):
        yield from _plain_values(operator, bound.body, target)
        yield from _plain_values(operator, bound.orelse, target)
    elif isinstance(cases, list):
        for case in filter(target.covers, cases):
            yield from _plain_values(operator, ast.parse(" ".join(str(case.value).split()), mode="eval").body, target)
            if not case.when:
                break
    else:
        yield bound.value if isinstance(bound, ast.Constant) else target.wording.known.get(name)
