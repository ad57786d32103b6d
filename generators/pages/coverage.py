"""How much of the matrix is measured, as a page and as a badge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from generators.catalog import Catalog, is_defect, level_label
from generators.markup import fenced, heading, number, page, section, table, text
from lnnkb.inspection import LEVELS, at_least

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Rule
    from lnnkb.records.terms import Level

BADGE = "assets/evidence.svg"


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    operators = catalog.matrix.operators.values()
    claims = [claim for operator in operators for claim in operator.claims]
    conditions = [it for operator in operators for it in operator.conditions if it.violation == "fails"]
    groups: dict[str, Sequence[Rule]] = {
        "Claims of a path that runs": [it for it in claims if it.path in ("end-to-end", "decomposition")],
        "Claims of fusion, or of no path": [it for it in claims if it.path not in ("end-to-end", "decomposition")],
        "Conditions for packing": [it for it in conditions if it.stage == "pack"],
        "Known defects": [it for it in conditions if is_defect(it)],
    }
    rules: list[Rule] = [*claims, *conditions]
    levels = [level for name in catalog.platforms for level in _levels(catalog, rules, name, catalog.release)]
    measured = sum(at_least(level, "packed") for level in levels)
    yield BADGE, _badge(100 * measured // max(len(levels), 1))
    yield page(
        "reference/coverage.md",
        heading(1, "Evidence coverage"),
        f"![Share of rules that were measured](/{BADGE})",
        f"With Thinker {catalog.release}, **{number(measured)} of {number(len(levels))}** rules were measured with the "
        "real tools, counting a rule once for each platform on which it applies. Conditions that only mark the edge "
        "of what was measured are not counted. This says how well the records are backed, not that they are complete. "
        "To repeat the measurements:",
        fenced("lnnkb toolchain install\nlnnkb verify --check", "sh"),
        *(
            section(2, f"Thinker {release}", _counts(catalog, groups, release))
            for release in sorted(catalog.matrix.releases, key=lambda it: it != catalog.release)
        ),
        section(2, "What is not measured", _gaps(catalog, rules)),
    )


def _levels(catalog: Catalog, rules: Sequence[Rule], platform: str, release: str) -> list[Level]:
    target = catalog.target(platform, release)
    return [target.level(rule) for rule in rules if target.covers(rule)]


def _counts(catalog: Catalog, groups: dict[str, Sequence[Rule]], release: str) -> str:
    def rows() -> Iterator[list[str]]:
        for title, rules in groups.items():
            counts = [Counter(_levels(catalog, rules, name, release)) for name in catalog.platforms]
            present = [level for level in reversed(LEVELS) if any(count[level] for count in counts)]
            for level in present:
                label = title if level == present[0] else "&nbsp;"
                yield [label, level_label(level), *(number(count[level] or "") for count in counts)]

    return table(("Rules", "Level", *catalog.platforms), rows())


def _gaps(catalog: Catalog, rules: Sequence[Rule]) -> str:
    def rows() -> Iterator[tuple[str, ...]]:
        for rule in rules:
            targets = [it for it in map(catalog.target, catalog.platforms) if it.covers(rule)]
            if lacking := [it.platform.platform for it in targets if not at_least(it.level(rule), "packed")]:
                yield catalog.rule_link(rule.rule), ", ".join(lacking), text(rule.probes.because)

    return table(("Rule", "Platforms", "Why"), rows())


def _badge(percent: int) -> str:
    """In steps of five, so that the copy which the README shows seldom needs renewing."""
    percent -= percent % 5
    colour = "#13693a" if percent >= 90 else "#8a5300"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="146" height="20" role="img" '
        f'aria-label="rules measured: ≥{percent}%">'
        f'<rect width="146" height="20" rx="3" fill="{colour}"/>'
        '<path d="M3 0h99v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#444"/>'
        '<g fill="#fff" text-anchor="middle" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f'<text x="51" y="14">rules measured</text><text x="124" y="14">≥{percent}%</text></g></svg>\n'
    )
