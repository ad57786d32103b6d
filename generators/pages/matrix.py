"""The matrix at a glance: PyTorch's layers, then the toolchain's operators. docs/assets/matrix.js filters it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from generators.catalog import PATH_SIGNS, Catalog, answer_label, path_label, reach
from generators.forms import choice
from generators.markup import heading, lines, link, page, section, small, styled, table, text
from generators.pages.comparisons import CHIPS, RELEASES
from generators.releases import block_by_release, chosen_release, inline_by_release
from lnnkb.inspection import spellings

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Operator

TRANSLATED = True
_MEANINGS = ("has its own kernel", "is rewritten into others", "works only in a pattern", "has no complete path")


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    say = catalog.say
    legend = (f"{path_label(path, catalog)} {say(means)}" for path, means in zip(PATH_SIGNS, _MEANINGS, strict=True))
    layers = (
        (
            lines(catalog.layer_link(name), small(", ".join(map(text, others)))),
            *(inline_by_release(catalog, partial(_answer, name, platform)) for platform in catalog.running),
        )
        for name, *others in catalog.spelling_groups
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
        heading(1, say("Support at a glance")),
        say(
            "With Thinker {release}. A cell speaks of ordinary use under the default options; {check}. "
            "You can also compare {chips} or {releases}.",
            release=chosen_release(catalog),
            check=link(say("check your own model or call"), "check.md"),
            chips=link(say("two chips"), CHIPS),
            releases=link(say("two releases"), RELEASES),
        )
        + f" {say('Nothing runs on {chips}.', chips=idle)}" * bool(idle),
        block_by_release(catalog, lambda on: on.told(on.matrix.releases[on.release].note)),
        _controls(catalog),
        styled(
            "matrix chips",
            section(
                2, say("PyTorch layers"), table((say("Layer"), *catalog.chip_headings), layers), anchor="pytorch-layers"
            ),
        ),
        styled(
            "matrix chips",
            section(
                2,
                say("Operators"),
                small(" · ".join(legend)),
                table((say("Operator"), *catalog.chip_headings), operators),
                anchor="operators",
            ),
        ),
        hide=("navigation", "toc"),
        searched=False,
    )


def _answer(name: str, platform: str, catalog: Catalog) -> str:
    report = catalog.answer(name, platform)
    amiss = sum(use.fate in ("fails", "after-fix") for use in report.uses) * (report.answer == "conditional")
    caveat = catalog.say("{some} of {all} ordinary uses need a change", some=amiss, all=len(report.uses)) * bool(amiss)
    exported = (catalog.matrix.operators[operator] for operator in catalog.answers(platform).operators[name])
    kinds = " ".join(dict.fromkeys(kind for operator in exported for kind in _kinds(operator, platform, catalog)))
    return link(lines(answer_label(catalog, report), small(caveat)), catalog.layer_file(name), f'data-kinds="{kinds}"')


def _names(catalog: Catalog, operator: Operator) -> str:
    others = dict.fromkeys((*operator.names, *operator.origin.onnx))
    return lines(catalog.operator_link(operator.operator), small(", ".join(map(text, others))))


def _kinds(operator: Operator, platform: str, catalog: Catalog) -> list[str]:
    """That an operator is refused outside its pattern goes without saying."""
    claims = catalog.claims(operator, platform)
    return [*dict.fromkeys(str(it.path) for it in claims if it is claims[0] or it.path != "definition-only")]


def _path(operator: Operator, platform: str, catalog: Catalog) -> str:
    claims = catalog.claims(operator, platform)
    if not claims:
        return small(catalog.say("no record"))
    best, target = claims[0], catalog.target(platform)
    runs = best.path in ("end-to-end", "decomposition")
    proven = "⚠ " * (runs and target.level(best) != "matched") + catalog.translated(reach(best, target))
    # A proof may use options and scales that no export has. What the layer's ordinary uses meet is the better guide.
    origin = next((name for name in operator.origin.torch if name in spellings(catalog.matrix)), None)
    if runs and origin and not any(use.fate == "works" for use in catalog.answer(origin, platform).uses):
        answer = answer_label(catalog, catalog.answer(origin, platform))
        proven = "⚠ " + catalog.say("as {layer}: {answer}", layer=text(origin), answer=answer)
    kinds = f'data-kinds="{" ".join(_kinds(operator, platform, catalog))}"'
    return link(lines(path_label(best.path, catalog), small(proven)), catalog.rule_target(best.rule), kinds)


def _controls(catalog: Catalog) -> str:
    say = catalog.say
    return "\n".join(
        (
            '<form class="matrix-filter fields" hidden>',
            f'<label class="wide">{say("Any name")}'
            '<input name="name" type="search" placeholder="nn.Conv2d, norm, QLinear"></label>',
            choice("platform", say("Platform"), {"": say("any"), **{name: name for name in catalog.running}}),
            choice("kind", say("Path kind"), {"": say("any"), **{it: catalog.translated(it) for it in PATH_SIGNS}}),
            '<output aria-live="polite"></output>',
            "</form>",
        )
    )
