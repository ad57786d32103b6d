"""A page for each PyTorch layer, and for each of its spellings that gets another answer from `lnnkb query`."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator
from html import escape

from generators.catalog import Catalog, answer_label, fate_label, source_of
from generators.markup import (
    blocks,
    bullets,
    code,
    codes,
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
from generators.releases import by_release, chosen_release, section_by_release
from generators.sightings import reports_on
from lnnkb.inspection import QueryReport, TriedCall, note_page, notes_on, op_types_named, spellings, ways_out

TRANSLATED = True
_BOOST = 8
_STAGES = {"export": "Linger stops", "pack": "tpacker refuses", "run": "crashes", "numerics": "wrong values"}


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    say, known, groups = catalog.say, spellings(catalog.matrix), catalog.spelling_groups
    yield page(
        "layers/index.md",
        heading(1, say("PyTorch layers")),
        say(
            "Each page says whether the layer deploys, within which limits, and what to write otherwise. "
            "{matrix} shows them all at once.",
            matrix=link(say("The matrix"), "matrix/index.md"),
        ),
        *(
            section(
                2,
                catalog.told(family.title),
                " · ".join(catalog.layer_link(name) for name, *_ in groups if known[name].family == family.family),
                anchor=family.family,
            )
            for family in catalog.matrix.layers
        ),
    )
    yield from (_page(catalog, names) for names in sorted(groups, key=lambda names: names[0].lower()))


def _page(catalog: Catalog, names: list[str]) -> tuple[str, str]:
    say, (name, *others) = catalog.say, names
    apart = [other for other in spellings(catalog.matrix)[name].layer.names if other not in names]

    def part(title: str, render: Callable[[Catalog, str], str]) -> str:
        anchor = title.lower().replace(" ", "-")
        return section_by_release(catalog, 2, say(title), lambda on: render(on, name), anchor=anchor)

    return page(
        catalog.layer_file(name),
        heading(1, text(name)),
        small(say("Also written {names}.", names=codes(others))) if others else "",
        _history(catalog, name),
        say("The answer differs for {names}.", names=", ".join(map(catalog.layer_link, apart))) * bool(apart),
        reports_on(catalog, _operators(catalog, name)),
        say(
            "What follows is for Thinker {release}, with the layer between quantized layers under Linger's defaults. "
            "{ask}.",
            release=chosen_release(catalog),
            ask=link(say("Ask about your own call"), "check.md#a-layer"),
        ),
        part("Limits", _limits),
        part("Ordinary uses", _uses),
        part("What goes wrong", _defects),
        part("What to write instead", _instead),
        part("An example that deploys", _example),
        part("Other spellings", _spellings) if apart else "",
        section(2, say("In detail"), _details(catalog, name), _command(catalog, name), anchor="in-detail"),
        hide=("toc",),
        boost=_BOOST,
        searched=catalog.language == "en",
    )


def _reports(catalog: Catalog, name: str) -> dict[str, QueryReport]:
    return {platform: catalog.answer(name, platform) for platform in catalog.running}


def _labels(catalog: Catalog, name: str) -> list[str]:
    return [answer_label(catalog, report) for report in _reports(catalog, name).values()]


def _history(catalog: Catalog, name: str) -> str:
    groups = by_release(catalog, lambda on: "\n".join(_labels(on, name)))
    rows = (
        (f'<span data-marks="{" ".join(releases)}">{catalog.span(releases) or catalog.say("all")}</span>', *cells)
        for content, releases in sorted(groups.items(), key=lambda group: catalog.release not in group[1])
        for cells in [content.split("\n")]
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
            *(catalog.rule_link(rule, catalog.told(says)) + _only(catalog, forms[rule, says]) for rule, says in ordered)
        )

    rows = ((code(parameter), cell(forms)) for parameter, forms in words.items())
    return styled("limits", table((catalog.say("Of"), catalog.say("Keep to")), rows))


def _uses(catalog: Catalog, name: str) -> str:
    rows = (
        (_shown(catalog, uses[0]), *(fate_label(catalog, use) for use in uses))
        for uses in zip(*(report.uses for report in _reports(catalog, name).values()), strict=True)
    )
    return styled("chips", table((catalog.say("Call"), *catalog.chip_headings), rows))


def _defects(catalog: Catalog, name: str) -> str:
    def statements(report: QueryReport) -> Iterator[str]:
        for defect in (defect for use in report.uses for defect in use.defects):
            stuck = not any(ways_out(report)) and not any(use.fate == "after-fix" for use in report.uses)
            advice = defect.advice * (stuck and not _leads_nowhere(catalog, defect.advice, report))
            sentences = catalog.told(f"{defect.says} {advice}")
            yield f"**{catalog.say(_STAGES[defect.stage])}:** {sentences} {small(catalog.rule_link(defect.rule))}"

    return _merged(catalog, name, statements)


def _leads_nowhere(catalog: Catalog, advice: str, report: QueryReport) -> bool:
    """Whether the advice names other layers, and the answer is no for all of them too."""
    named = {word.strip(".,;:`").partition("(")[0] for word in advice.split()} & spellings(catalog.matrix).keys()
    answers = {catalog.answer(other, str(report.platform)).answer for other in named - {report.layer}}
    return answers == {"no"}


def _instead(catalog: Catalog, name: str) -> str:
    def statements(report: QueryReport) -> Iterator[str]:
        for other, words in ways_out(report):
            yield catalog.told(f"`{other.call}`{words}" if other else words)

    return _merged(catalog, name, statements)


def _merged(catalog: Catalog, name: str, statements: Callable[[QueryReport], Iterable[str]]) -> str:
    places: dict[str, dict[str, None]] = {}
    for platform, report in _reports(catalog, name).items():
        for statement in statements(report):
            places.setdefault(statement, {})[platform] = None
    return bullets(statement + _only(catalog, list(on)) for statement, on in places.items())


def _example(catalog: Catalog, name: str) -> str:
    """The layer's own call that works on most chips. What to write instead has its own section."""
    working: dict[tuple[str, ...], list[str]] = {}
    for platform, report in _reports(catalog, name).items():
        for use in (use for use in report.uses if use.fate == "works"):
            sizes = [word for dims in use.inputs for word in ("--input", ",".join(map(str, dims)))]
            working.setdefault((use.call, *sizes), []).append(platform)
    if not working:
        return ""
    question, platforms = max(working.items(), key=lambda item: len(item[1]))
    return blocks(
        catalog.say("On {chips} this packs, runs and gives the trained values:", chips=", ".join(platforms)),
        _command(catalog, *question, "-p", platforms[0]),
    )


def _command(catalog: Catalog, *question: str) -> str:
    words = escape(shlex.join(("lnnkb", "query", *question)))
    return f'<pre class="highlight"><code>{words} --toolchain {chosen_release(catalog)}</code></pre>'


def _spellings(catalog: Catalog, name: str) -> str:
    """They differ where Linger knows a module but not its function, for example."""
    names = spellings(catalog.matrix)[name].layer.names
    rows = ((catalog.layer_link(other), *_labels(catalog, other)) for other in names)
    return styled("chips", table((catalog.say("Written as"), *catalog.chip_headings), rows))


def _operators(catalog: Catalog, name: str) -> list[str]:
    matrix = catalog.matrix
    return [*dict.fromkeys(matrix.op_types[op_type].operator for op_type in op_types_named(matrix, name))]


def _details(catalog: Catalog, name: str) -> str:
    matrix, operators = catalog.matrix, _operators(catalog, name)
    notes = {note.title: note for operator in operators for note in notes_on(matrix, operator)}
    every = "{operator}: every condition of the operator, with its evidence"
    return bullets(
        (
            *(catalog.say(every, operator=catalog.operator_link(operator)) for operator in operators),
            *(link(catalog.told(title), source_of(note_page(note))) for title, note in notes.items()),
        )
    )


def _shown(catalog: Catalog, use: TriedCall) -> str:
    shapes = ", ".join("×".join(map(str, dims)) for dims in use.inputs)
    return lines(code(use.call), small(catalog.say("on {shapes}", shapes=shapes)))


def _only(catalog: Catalog, platforms: list[str]) -> str:
    return f" {small('(' + ', '.join(platforms) + ')')}" * (len(platforms) < len(catalog.running))
