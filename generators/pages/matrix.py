"""The matrix at a glance: PyTorch's layers, then the toolchain's operators. docs/assets/matrix.js filters it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from generators.catalog import PATH_SIGNS, Catalog, answer_label, path_label, reach
from generators.markup import heading, lines, link, page, section, small, styled, table, text
from generators.releases import block_by_release, chosen_release, inline_by_release
from lnnkb.inspection import spellings

if TYPE_CHECKING:
    from lnnkb.records.models.layer import Layer
    from lnnkb.records.models.operator import Operator

_MEANINGS = ("has its own kernel", "is rewritten into others", "works only in a pattern", "has no complete path")


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    legend = " · ".join(f"{path_label(path)} {means}" for path, means in zip(PATH_SIGNS, _MEANINGS, strict=True))
    layers = (
        (
            _layer_names(catalog, layer),
            *(inline_by_release(catalog, partial(_answer, layer, name)) for name in catalog.running),
        )
        for family in catalog.matrix.layers
        for layer in family.layers
    )
    operators = (
        (
            _names(catalog, record),
            *(inline_by_release(catalog, partial(_path, record, name)) for name in catalog.running),
        )
        for record in catalog.operators
    )
    idle = ", ".join(link(name, f"platforms/{name}.md") for name in catalog.platforms if name not in catalog.running)
    yield page(
        "matrix/index.md",
        heading(1, "Support at a glance"),
        f"With Thinker {chosen_release(catalog)}. A cell speaks of ordinary use under the default options; "
        f"{link('check your own model or call', 'check.md')}." + f" Nothing runs on {idle}." * bool(idle),
        block_by_release(catalog, lambda on: text(on.matrix.releases[on.release].note)),
        _controls(catalog),
        section(2, "PyTorch layers", styled("matrix chips", table(("Layer", *catalog.chip_headings), layers))),
        section(
            2,
            "Operators",
            small(legend),
            styled("matrix chips", table(("Operator", *catalog.chip_headings), operators)),
        ),
        hide=("navigation", "toc"),
        searched=False,
    )


def _layer_names(catalog: Catalog, layer: Layer) -> str:
    return lines(catalog.layer_link(layer.names[0]), small(", ".join(map(text, layer.names[1:]))))


def _answer(layer: Layer, platform: str, catalog: Catalog) -> str:
    report = catalog.answer(layer.names[0], platform)
    amiss = sum(use.fate in ("fails", "after-fix") for use in report.uses) * (report.answer == "conditional")
    caveat = f"{amiss} of {len(report.uses)} ordinary uses need a change" * bool(amiss)
    return link(lines(answer_label(report), small(caveat)), catalog.layer_file(layer.names[0]))


def _names(catalog: Catalog, operator: Operator) -> str:
    others = dict.fromkeys((*operator.names, *operator.origin.onnx))
    return lines(catalog.operator_link(operator.operator), small(", ".join(map(text, others))))


def _path(operator: Operator, platform: str, catalog: Catalog) -> str:
    claims = catalog.claims(operator, platform)
    if not claims:
        return small("no record")
    best, target = claims[0], catalog.target(platform)
    # That an operator is refused outside its pattern goes without saying.
    kinds = dict.fromkeys(claim.path for claim in claims if claim is best or claim.path != "definition-only")
    runs = best.path in ("end-to-end", "decomposition")
    proven = "⚠ " * (runs and target.level(best) != "matched") + reach(best, target)
    # A proof may use options and scales that no export has. What the layer's ordinary uses meet is the better guide.
    origin = next((name for name in operator.origin.torch if name in spellings(catalog.matrix)), None)
    if runs and origin and not any(use.fate == "works" for use in catalog.answer(origin, platform).uses):
        proven = f"⚠ as {text(origin)}: {answer_label(catalog.answer(origin, platform))}"
    return link(
        lines(path_label(best.path), small(proven)), catalog.rule_target(best.rule), f'data-kinds="{" ".join(kinds)}"'
    )


def _controls(catalog: Catalog) -> str:
    def choice(name: str, title: str, options: list[str]) -> str:
        listed = "".join(f"<option>{option}</option>" for option in options)
        return f'<label>{title}<select name="{name}"><option value="">any</option>{listed}</select></label>'

    return "\n".join(
        (
            '<form class="matrix-filter fields" hidden>',
            '<label class="wide">Any name<input name="name" type="search" placeholder="nn.Conv2d, QLinear"></label>',
            choice("platform", "Platform", catalog.running),
            choice("kind", "Path kind", list(PATH_SIGNS)),
            '<output aria-live="polite"></output>',
            "</form>",
        )
    )
