"""A page for each platform, one that compares them, and the packer's rewrites."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from generators.catalog import PATH_SIGNS, Catalog, path_label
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
    small,
    styled,
    table,
    text,
)
from generators.pages.comparisons import CHIPS
from generators.releases import chosen_release, section_by_release
from generators.rules import scopes

_Comparison = dict[str, dict[str, str]]
"""A row's label, and its cell on each platform."""


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    running = catalog.running
    comparisons = {"Memory": _memory, "Single-compute limits": _limits}
    differences = f"{link('Compare two chips', CHIPS)} to see only what differs, layer by layer."

    def compared(title: str, platforms: list[str]) -> str:
        return section_by_release(catalog, 2, title, lambda on: _table(comparisons[title](on), platforms))

    summaries = ((_link(name), text(catalog.matrix.platforms[name].summary)) for name in catalog.platforms)
    yield page(
        "platforms/index.md",
        heading(1, "Platforms"),
        table(("Platform", "What it is"), summaries),
        f"All figures are those of Thinker {chosen_release(catalog)}. {differences}",
        *(compared(title, running) for title in comparisons),
    )
    for name in catalog.platforms:
        record = catalog.matrix.platforms[name]
        lack = record.without_runtime
        yield page(
            f"platforms/{name}.md",
            heading(1, text(record.title)),
            text(record.summary),
            callout("failure", "No runtime", text(f"{lack.says} {lack.advice}")) if lack else "",
            record.like and f"Its records are those of {_link(record.like)}; its evidence is its own.",
            f"In a node's `platform` attribute it is spelled {code(record.spelling)}. "
            f"The figures are those of Thinker {chosen_release(catalog)}. In a terminal:",
            fenced(f"lnnkb limits -p {name}", "sh"),
            "" if lack else differences,
            *(compared(title, [name]) for title in comparisons),
            "" if lack else section_by_release(catalog, 2, "Split rules", partial(_splits, name)),
            section_by_release(catalog, 2, "Operators by path kind", partial(_operators, name)),
        )
    yield _rewrites(catalog)


def _link(platform: str) -> str:
    return link(platform, f"platforms/{platform}.md")


def _table(rows: _Comparison, platforms: Sequence[str]) -> str:
    body = (
        [label, *(cells[name] or small("does not apply") for name in platforms)]
        for label, cells in rows.items()
        if any(cells[name] for name in platforms)
    )
    return styled("chips", table(("", *platforms), body))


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
