"""A page for each PyTorch layer. It begins with the answer that `lnnkb query` gives."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog, answer_label, source_of
from generators.markup import (
    blocks,
    bullets,
    code,
    codes,
    fenced,
    heading,
    lines,
    link,
    page,
    section,
    small,
    styled,
    table,
    text,
)
from generators.releases import block_by_release, by_release, chosen_release
from generators.sightings import reports_on
from lnnkb.inspection import FATES, QueryReport, TriedCall, note_page, notes_on, op_types_named, ways_out

if TYPE_CHECKING:
    from lnnkb.records.models.layer import Layer

_BOOST = 8
_STAGES = {"export": "Linger stops", "pack": "tpacker refuses", "run": "crashes", "numerics": "wrong values"}


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    families = catalog.matrix.layers
    yield page(
        "layers/index.md",
        heading(1, "PyTorch layers"),
        f"Each page says whether the layer deploys, within which limits, and what to write otherwise. "
        f"{link('The matrix', 'matrix/index.md')} shows them all at once.",
        *(
            section(2, text(family.title), " · ".join(catalog.layer_link(layer.names[0]) for layer in family.layers))
            for family in families
        ),
    )
    layers = [layer for family in families for layer in family.layers]
    yield from (_page(catalog, layer) for layer in sorted(layers, key=lambda layer: layer.names[0].lower()))


def _page(catalog: Catalog, layer: Layer) -> tuple[str, str]:
    name, *others = layer.names

    def part(title: str, render: Callable[[Catalog, str], str]) -> str:
        return section(2, title, block_by_release(catalog, lambda on: render(on, name)))

    return page(
        catalog.layer_file(name),
        heading(1, text(name)),
        small(f"Also written {codes(others)}.") if others else "",
        _history(catalog, name),
        reports_on(catalog, _operators(catalog, name)),
        f"What follows is for Thinker {chosen_release(catalog)}, with the layer between quantized layers under "
        f"Linger's defaults. {link('Ask about your own call', 'check.md')}.",
        part("Limits", _limits),
        part("Ordinary uses", _uses),
        part("What goes wrong", _defects),
        part("What to write instead", _instead),
        part("An example that deploys", _example),
        section(2, "Other spellings", block_by_release(catalog, lambda on: _spellings(on, layer.names))),
        section(2, "In detail", _details(catalog, name)),
        hide=("toc",),
        boost=_BOOST,
    )


def _reports(catalog: Catalog, name: str) -> dict[str, QueryReport]:
    return {platform: catalog.answer(name, platform) for platform in catalog.running}


def _history(catalog: Catalog, name: str) -> str:
    def cells(on: Catalog) -> str:
        return "\n".join(answer_label(report) for report in _reports(on, name).values())

    groups = sorted(by_release(catalog, cells).items(), key=lambda group: catalog.release not in group[1])
    rows = (
        (f'<span data-marks="{" ".join(releases)}">{catalog.span(releases) or "all"}</span>', *content.split("\n"))
        for content, releases in groups
    )
    return styled("chips", table(("Thinker", *catalog.chip_headings), rows))


def _limits(catalog: Catalog, name: str) -> str:
    reports = _reports(catalog, name)
    words: dict[str, dict[tuple[str, str], list[str]]] = {}
    for platform, report in reports.items():
        for limit in report.limits:
            words.setdefault(limit.of, {}).setdefault((limit.rule, limit.says), []).append(platform)

    def cell(forms: dict[tuple[str, str], list[str]]) -> str:
        rules = list(dict.fromkeys(rule for rule, _ in forms))
        ordered = sorted(forms, key=lambda form: rules.index(form[0]))
        return lines(
            *(catalog.rule_link(rule, text(says)) + _only(catalog, forms[rule, says]) for rule, says in ordered)
        )

    rows = ((code(parameter), cell(forms)) for parameter, forms in words.items())
    return styled("limits", table(("Of", "Keep to"), rows))


def _uses(catalog: Catalog, name: str) -> str:
    rows = (
        (_shown(uses[0]), *(f'<span class="fate {use.fate}">{FATES[use.fate]}</span>' for use in uses))
        for uses in zip(*(report.uses for report in _reports(catalog, name).values()), strict=True)
    )
    return styled("chips", table(("Call", *catalog.chip_headings), rows))


def _defects(catalog: Catalog, name: str) -> str:
    def statements(report: QueryReport) -> Iterator[str]:
        for defect in (defect for use in report.uses for defect in use.defects):
            advice = text(defect.advice) * (not any(ways_out(report)))
            yield f"**{_STAGES[defect.stage]}:** {text(defect.says)} {advice} {small(catalog.rule_link(defect.rule))}"

    return _merged(catalog, name, statements)


def _instead(catalog: Catalog, name: str) -> str:
    def statements(report: QueryReport) -> Iterator[str]:
        return (code(other.call) + words if other else words for other, words in ways_out(report))

    return _merged(catalog, name, statements)


def _merged(catalog: Catalog, name: str, statements: Callable[[QueryReport], Iterable[str]]) -> str:
    places: dict[str, dict[str, None]] = {}
    for platform, report in _reports(catalog, name).items():
        for statement in statements(report):
            places.setdefault(statement, {})[platform] = None
    return bullets(statement + _only(catalog, list(on)) for statement, on in places.items())


def _example(catalog: Catalog, name: str) -> str:
    """The call that works on most chips: one of the layer's own if there is one, else what to write instead."""
    working: dict[tuple[str, str], list[str]] = {}
    for platform, report in _reports(catalog, name).items():
        own = [use for use in report.uses if use.fate == "works"]
        for use in own or [other for other in report.instead if other.fate == "works"]:
            sizes = [word for dims in use.inputs for word in ("--input", ",".join(map(str, dims)))]
            working.setdefault((use.call, shlex.join(sizes)), []).append(platform)
    if not working:
        return ""
    (call, inputs), platforms = max(working.items(), key=lambda item: len(item[1]))
    command = f"lnnkb query {shlex.quote(call)} {inputs} -p {platforms[0]}"
    return blocks(f"On {', '.join(platforms)} this packs, runs and gives the trained values:", fenced(command, "sh"))


def _spellings(catalog: Catalog, names: list[str]) -> str:
    """Only where they differ, as they do when Linger knows a module but not its function."""
    rows = {name: [answer_label(report) for report in _reports(catalog, name).values()] for name in names}
    if all(row == rows[names[0]] for row in rows.values()):
        return ""
    return styled(
        "chips", table(("Written as", *catalog.chip_headings), ((code(name), *row) for name, row in rows.items()))
    )


def _operators(catalog: Catalog, name: str) -> list[str]:
    matrix = catalog.matrix
    return [*dict.fromkeys(matrix.op_types[op_type].operator for op_type in op_types_named(matrix, name))]


def _details(catalog: Catalog, name: str) -> str:
    matrix, operators = catalog.matrix, _operators(catalog, name)
    notes = {note.title: note for operator in operators for note in notes_on(matrix, operator)}
    return bullets(
        (
            *(
                f"{catalog.operator_link(operator)}: every condition of the operator, with its evidence"
                for operator in operators
            ),
            *(link(text(title), source_of(note_page(note))) for title, note in notes.items()),
            f"In a terminal: {code(f'lnnkb query {name}')}",
        )
    )


def _shown(use: TriedCall) -> str:
    return lines(code(use.call), small("on " + " and ".join("×".join(map(str, dims)) for dims in use.inputs)))


def _only(catalog: Catalog, platforms: list[str]) -> str:
    return f" {small('(' + ', '.join(platforms) + ')')}" * (len(platforms) < len(catalog.running))
