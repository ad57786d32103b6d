"""A page for each platform, one that compares them, and the packer's rewrites."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from generators.catalog import PATH_SIGNS, Catalog, by_id, path_label
from generators.limits import APPLIES, limit_cell
from generators.markup import (
    blocks,
    bullets,
    callout,
    code,
    codes,
    fenced,
    heading,
    lines,
    link,
    number,
    page,
    section,
    small,
    styled,
    table,
    text,
)
from generators.releases import block_by_release, chosen_release
from generators.rules import scopes

_Comparison = dict[str, dict[str, str]]
"""A row's label, and its cell on each platform."""


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    running = catalog.running
    comparisons = {"Memory": _memory, "Single-compute limits": _limits}
    differing = {**comparisons, "Paths": _paths, "Conditions": _conditions}
    made = {
        (title, release): compare(catalog.at(release))
        for title, compare in differing.items()
        for release in catalog.releases
    }

    def compared(level: int, title: str, platforms: list[str], *, only_differences: bool = False) -> str:
        def render(on: Catalog) -> str:
            rows = made[title, on.release]
            return _table(_differences(rows, platforms[0], platforms[1:]) if only_differences else rows, platforms)

        return section(level, title, block_by_release(catalog, render))

    summaries = ((_link(name), text(catalog.matrix.platforms[name].summary)) for name in catalog.platforms)
    yield page(
        "platforms/index.md",
        heading(1, "Platforms"),
        table(("Platform", "What it is"), summaries),
        f"All figures are those of Thinker {chosen_release(catalog)}.",
        *(compared(2, title, running) for title in comparisons),
    )
    for name in catalog.platforms:
        record, siblings = catalog.matrix.platforms[name], [it for it in running if it != name]
        lack = record.without_runtime
        titles = ["Memory"] if lack else differing
        yield page(
            f"platforms/{name}.md",
            heading(1, text(record.title)),
            text(record.summary),
            callout("failure", "No runtime", text(f"{lack.says} {lack.advice}")) if lack else "",
            record.like and f"Its records are those of {_link(record.like)}; its evidence is its own.",
            f"In a node's `platform` attribute it is spelled {code(record.spelling)}. "
            f"The figures are those of Thinker {chosen_release(catalog)}. In a terminal:",
            fenced(f"lnnkb limits -p {name}", "sh"),
            *(compared(2, title, [name]) for title in comparisons),
            section(2, "Split rules", "" if lack else block_by_release(catalog, partial(_splits, name))),
            section(2, "Operators by path kind", block_by_release(catalog, partial(_operators, name))),
            section(
                2,
                "How it differs from its siblings",
                *(compared(3, title, [name, *siblings], only_differences=True) for title in titles),
            ),
        )
    yield _rewrites(catalog)


def _link(platform: str) -> str:
    return link(platform, f"platforms/{platform}.md")


def _table(rows: _Comparison, platforms: Sequence[str]) -> str:
    body = ([label, *(cells[name] for name in platforms)] for label, cells in rows.items())
    return styled("side-by-side", table(("", *platforms), (row for row in body if any(row[1:]))))


def _differences(rows: _Comparison, name: str, siblings: Sequence[str]) -> _Comparison:
    return {label: cells for label, cells in rows.items() if any(cells[name] != cells[other] for other in siblings)}


def _memory(catalog: Catalog) -> _Comparison:
    records = catalog.matrix.platforms
    return {
        "Shared memory (SRAM), bytes": {name: number(it.share_mem_bytes) for name, it in records.items()},
        "PSRAM, bytes": {name: number(it.psram_bytes) for name, it in records.items()},
        "Precisions": {name: text(", ".join(it.precisions)) for name, it in records.items()},
    }


def _limits(catalog: Catalog) -> _Comparison:
    records = [catalog.matrix.platforms[name] for name in catalog.platforms]
    meanings = {name: limit.means for record in reversed(records) for name, limit in record.limits.items()}
    return {
        lines(code(limit), small(text(meanings[limit]))): {
            name: number(catalog.target(name).wording.known.get(f"limits.{limit}", "")) for name in catalog.platforms
        }
        for limit in dict.fromkeys(name for record in records for name in record.limits)
    }


def _paths(catalog: Catalog) -> _Comparison:
    return {
        catalog.operator_link(operator.operator): {
            name: "".join(path_label(claim.path) for claim in catalog.claims(operator, name)[:1])
            for name in catalog.platforms
        }
        for operator in catalog.operators
    }


def _conditions(catalog: Catalog) -> _Comparison:
    """Those that come down to a figure; the others are compared on each operator's page."""
    rows: _Comparison = {}
    for operator in catalog.operators:
        for variants in by_id(operator.conditions).values():
            cells = {name: limit_cell(operator, variants, catalog.target(name)) for name in catalog.platforms}
            if any(cell and APPLIES not in cell and "required" not in cell for cell in cells.values()):
                rows[catalog.rule_link(variants[0].rule)] = cells
    return rows


def _splits(platform: str, catalog: Catalog) -> str:
    target = catalog.target(platform)
    rows = [
        (catalog.rule_link(claim.rule), text(target.wording.fill(claim.says)), codes(claim.produces))
        for operator in catalog.operators
        for claim in catalog.claims(operator, platform)
        if claim.path == "decomposition"
    ]
    defaults = target.release.option_defaults.items()
    return blocks(
        f"The packer {link('rewrites', 'platforms/rewrites.md')} these nodes by itself, using the limits above and its "
        "thresholds. A node that is too large for any other reason is refused.",
        table(("Claim", "When", "Result"), rows),
        f"The options default to {codes(f'--{name} {value}' for name, value in defaults)}.",
    )


def _operators(platform: str, catalog: Catalog) -> str:
    links: dict[str, dict[str, str]] = defaultdict(dict)
    for operator in sorted(catalog.operators, key=lambda it: it.operator.lower()):
        claims = catalog.claims(operator, platform)
        for claim in (it for it in claims if it is claims[0] or it.path != "definition-only"):
            links[str(claim.path)].setdefault(operator.operator, catalog.rule_link(claim.rule, operator.operator))
    paths = filter(links.__contains__, PATH_SIGNS)
    return blocks(*(f"{path_label(path)} ({len(links[path])})<br>{', '.join(links[path].values())}" for path in paths))


def _rewrites(catalog: Catalog) -> tuple[str, str]:
    def sections() -> Iterator[str]:
        for rewrite in catalog.matrix.rewrites:
            triggers = []
            for name, parameters in rewrite.operators.items():
                cases = parameters.get("when", [])
                tests = (
                    code(case.value) + f" on {scopes(catalog, list(catalog.targets(case)))}" * (len(cases) > 1)
                    for case in cases
                )
                when = "; ".join(tests)
                triggers.append(catalog.operator_link(name) + (when and f" when {when}"))
            yield blocks(
                heading(2, rewrite.rewrite, rewrite.rewrite),
                small(catalog.releases_note(rewrite.functions)),
                text(rewrite.summary),
                callout("evidence", "Triggers", bullets(triggers), folded=True),
            )

    return page(
        "platforms/rewrites.md",
        heading(1, "What the packer rewrites"),
        "The packer changes a graph in this order. lnnkb does the same, judges the result, and reports each finding "
        "at the node that you wrote.",
        *sections(),
    )
