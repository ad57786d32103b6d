"""The matrix at a glance, for each release. docs/assets/matrix.js filters it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import PATH_SIGNS, Catalog, is_defect, path_label, reach
from generators.markup import heading, lines, link, page, small, styled, table, text

if TYPE_CHECKING:
    from lnnkb.records.compiled.operator import Operator

_MEANINGS = ("has its own kernel", "is rewritten into others", "works only in a pattern", "has no complete path")


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    for release in sorted(catalog.matrix.releases, key=lambda it: it != catalog.release):
        others = [link(f"Thinker {it}", _file(catalog, it)) for it in catalog.matrix.releases if it != release]
        legend = " · ".join(f"{path_label(path)} {means}" for path, means in zip(PATH_SIGNS, _MEANINGS, strict=True))
        rows = (
            (_names(catalog, it), *(_cell(catalog, it, platform, release) for platform in catalog.platforms))
            for it in catalog.operators
        )
        yield page(
            _file(catalog, release),
            heading(1, f"Support in Thinker {release}"),
            "Each cell gives the best path and how far it is proven, and leads to its evidence. A path holds only "
            f"under its conditions, so let {link('`lnnkb check`', 'guide/run.md')} judge your own nodes."
            + f" See also {', '.join(others)}."
            * bool(others),
            text(catalog.matrix.releases[release].note),
            small(legend),
            _controls(catalog),
            styled("matrix", table(("Operator", *catalog.platforms), rows)),
            hide=("navigation", "toc"),
            boost=0.2,
        )


def _file(catalog: Catalog, release: str) -> str:
    return "matrix/index.md" if release == catalog.release else f"matrix/thinker-{release}.md"


def _names(catalog: Catalog, operator: Operator) -> str:
    others = dict.fromkeys((*operator.names, *operator.origin.onnx, *operator.origin.torch))
    return lines(catalog.operator_link(operator.operator), small(", ".join(map(text, others))))


def _cell(catalog: Catalog, operator: Operator, platform: str, release: str) -> str:
    claims = catalog.claims(operator, platform, release)
    if not claims:
        return small("no record")
    best = claims[0]
    # That an operator is refused outside its pattern goes without saying.
    kinds = dict.fromkeys(str(it.path) for it in claims if it is best or it.path != "definition-only")
    also = "".join(f'<abbr title="also {kind}">{PATH_SIGNS[kind]}</abbr>' for kind in list(kinds)[1:])
    target = catalog.target(platform, release)
    defects = {it.id for it in operator.conditions if is_defect(it) and target.level(it) != "none"}
    runs = best.path in ("end-to-end", "decomposition")
    doubt = "⚠ " * (runs and target.level(best) != "matched")
    count = f"{len(defects)} known defect{'s' * (len(defects) > 1)}" * bool(defects and runs)
    label = f"{path_label(best.path)} {also} {small(lines(doubt + reach(best, target), count))}"
    return link(label, catalog.rule_target(best.rule), f'data-kinds="{" ".join(kinds)}"')


def _controls(catalog: Catalog) -> str:
    def choice(name: str, title: str, options: list[str]) -> str:
        listed = "".join(f"<option>{option}</option>" for option in options)
        return f'<label>{title}<select name="{name}"><option value="">any</option>{listed}</select></label>'

    return "\n".join(
        (
            '<form class="matrix-filter" hidden data-search-exclude>',
            '<label>Any name<input name="name" type="search" placeholder="nn.Conv2d, QLinear, Gemm"></label>',
            choice("platform", "Platform", catalog.platforms),
            choice("kind", "Path kind", list(PATH_SIGNS)),
            '<output aria-live="polite"></output>',
            "</form>",
        )
    )
