"""What `lnnkb.torch` returns, for a terminal and for a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from click import style

from lnnkb.engine.report import Finding, Report, grouped
from lnnkb.engine.steps import Change, next_step
from lnnkb.render import text
from lnnkb.render.elements import Content, element
from lnnkb.render.escape import plain
from lnnkb.render.summary import headline, memory_lines, some

_COLOURS = {"supported": "#1a7f37", "pass": "#1a7f37", "blocked": "#cf222e", "fail": "#cf222e", "error": "#cf222e"}
_OTHER_COLOUR = "#b07900"
_CELL = "text-align: left; vertical-align: top; padding: 0.3em 0.8em"


def render(changes: list[Change], difference: float, notes: list[str], report: Report) -> str:
    lines = [style(_summary(changes, difference), bold=True), ""]
    for first, *others in _alike(changes):
        where = f"{first.module}{first.source and f' at {first.source}'}"
        lines += [
            f"{style(f'{first.grade}[{first.adaptation}]', bold=True)} {plain(where)}",
            f"  {plain(first.summary)}",
        ]
        lines += [text.labelled("also at", some([change.module for change in others]))] if others else []
        lines += [text.labelled("for", ", ".join(first.rules)), ""]
    lines += [*(f"Left: {plain(note)}" for note in notes), ""] if notes else []
    return "\n".join([*lines, text.render([report])])


def html(changes: list[Change], difference: float, notes: list[str], report: Report) -> str:
    rows = [
        (
            f"{group[0].adaptation} ({group[0].grade})",
            _places([(one.module, one.source) for one in group]),
            group[0].summary,
        )
        for group in _alike(changes)
    ]
    table = [_table(("Change", "Where", "What"), rows)] if rows else []
    left = (element("p", f"Left: {note}") for note in notes)
    return _text(element("p", element("b", _summary(changes, difference))), *table, *left, *report_parts(report))


def report_html(report: Report) -> str:
    return _text(*report_parts(report))


def _summary(changes: list[Change], difference: float) -> str:
    count, substitutions = len(changes), sum(change.needs_retraining for change in changes)
    if not count:
        return "No changes."
    made = f"{count} change{'s' * (count > 1)}"
    if substitutions:
        return f"{made}, {substitutions} of them by substitution: retrain the model."
    return f"{made}. The function is kept: on the example, no output moves by more than {difference:.1g}."


def _alike(changes: list[Change]) -> list[list[Change]]:
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(change.adaptation, []).append(change)
    return list(groups.values())


def report_parts(report: Report) -> Iterator[Element]:
    yield element("p", f"{report.model}: ", _coloured(headline(report), report.verdict))
    stages = (part for stage, outcome in report.stages.items() for part in (f" {stage} ", _coloured(outcome, outcome)))
    yield element("p", *stages)
    if report.findings:
        yield _table(("Finding", "Where", "What", "Next step"), [_row(group) for group in grouped(report.findings)])
    memory = [f"{name} {use}" for name, use in memory_lines(report.memory)] if report.memory else []
    yield element("ul", *(element("li", line) for line in (*memory, *report.missing, *report.notes)))


def _row(group: list[Finding]) -> tuple[Content, ...]:
    first = group[0]
    places = _places([(finding.node or "the whole model", finding.source) for finding in group])
    title = element("span", _coloured(first.severity, first.severity), f" {first.rule} ({first.stage})")
    return title, places, first.message, next_step(first, before_export=True)


def _places(places: list[tuple[str, str]]) -> Element:
    first, *others = (element("div", element("code", module), source and f" at {source}") for module, source in places)
    more = element("details", element("summary", f"and {len(others)} more"), *others) if others else None
    return element("div", first, more)


def _coloured(words: str, meaning: str) -> Element:
    return element("b", words, style=f"color: {_COLOURS.get(meaning, _OTHER_COLOUR)}")


def _table(headings: tuple[str, ...], rows: list[tuple[Content, ...]] | list[tuple[str, Element, str]]) -> Element:
    head = element("tr", *(element("th", heading, style=_CELL) for heading in headings))
    return element("table", head, *(element("tr", *(element("td", cell, style=_CELL) for cell in row)) for row in rows))


def _text(*parts: Element) -> str:
    return tostring(element("div", *parts), "unicode", method="html")
