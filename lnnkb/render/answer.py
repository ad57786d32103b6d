"""The answers of `query` for the terminal: a call's verdict, a name's one screen, and either for several chips."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from click import style

from lnnkb.engine.report import grouped
from lnnkb.queries.answers import ANSWERS, FATES, Defect, QueryReport, TriedCall, answer_words, fate_words, ways_out
from lnnkb.render import text
from lnnkb.render.columns import labelled_rows
from lnnkb.render.escape import plain
from lnnkb.render.summary import SIMULATED, headline, some

_COLOURS = {
    **dict.fromkeys(("supported", ANSWERS["yes"], ANSWERS["conditional"], FATES["works"]), "green"),
    **dict.fromkeys(("blocked", ANSWERS["no"], FATES["fails"]), "red"),
}


def render(reports: list[QueryReport], options: Sequence[str], *, verbose: bool = False) -> str:
    """`options` are those of the question, for the command that the answer suggests."""
    first = reports[0]
    if family := first.family:
        rows = [("about", family.summary), ("docs", family.docs), *(("note", note) for note in first.notes)]
        following = f"Next: with your own chip, input and budget: {plain(family.command)}"
        return "\n".join((f"{plain(first.model)}: see the family {family.family}", *labelled_rows(rows), "", following))
    if first.answer or (first.uses and len(reports) > 1):
        return "\n".join(_overview(reports, options, verbose))
    if first.uses:
        return "\n".join(_call(first, options, verbose))
    # A name without a record has none on any chip.
    shown = reports if first.nodes[0].claim or first.depends_on else reports[:1]
    lines = [text.render([report if verbose else _for_designer(report) for report in shown])]
    if first.example and any(report.verdict == "unknown" for report in reports):
        lines += ["", f"Next: for a verdict, ask with a call and a shape: {_command(first.example, reports, options)}"]
    return "\n".join(lines)


def _for_designer(report: QueryReport) -> QueryReport:
    """Of a described node's open conditions, those that its layer's record calls limits."""
    chosen = [it for it in report.depends_on if it.rule in {limit.rule for limit in report.limits}]
    if not report.limits or not (hidden := len(report.depends_on) - len(chosen)):
        return report
    note = f"{hidden} more conditions are open, most of which Linger's exports meet; --verbose lists them."
    return replace(report, depends_on=chosen, notes=[*report.notes, note])


def _call(report: QueryReport, options: Sequence[str], verbose: bool) -> Iterator[str]:
    use, sized = report.uses[0], not any("shape is not given" in line for line in report.missing)
    yield f"{plain(_shown(use) if sized else use.call)}: {_coloured(headline(report), report.verdict, bold=True)}"
    # Where Linger stops, what the packer would say of the same fault is noise.
    not_exported = [] if verbose else report.errors("export")
    for first, *_ in grouped(not_exported or report.findings):
        yield from labelled_rows([(first.severity, f"{first.message} [{first.rule}]")])
        details = {"evidence": verbose and first.evidence_note, "later": first.later}
        details["advice"] = not (report.fix or any(ways_out(report))) and first.advice
        yield from labelled_rows((label, detail) for label, detail in details.items() if detail)
    rows = [("fix", _mended(report))] if report.verdict == "blocked" else []
    rows += _instead(report, "instead")
    rows += [("missing", line) for line in report.missing if sized]
    if report.verdict != "blocked" and (trained := [it for it in report.depends_on if "trained" in it.needs]):
        rows += [("training", f"{it.limit} [{it.rule}]") for it in trained] if verbose else []
        rows += (
            []
            if verbose
            else [("training", f"the trained scales will decide about {some([it.rule for it in trained])}")]
        )
    rows += [("note", note) for note in report.notes]
    rows += [("note", SIMULATED)] if report.stages["run"] == "pass" else []
    yield from labelled_rows(rows)
    if not sized and report.verdict != "blocked":
        yield f"Next: the verdict needs the input's shape: {_command(use, [report], options)}"


def _mended(report: QueryReport) -> str:
    if not (fix := report.fix):
        never = (
            "Linger stops before the export, so there is no file to repair"
            if report.errors("export")
            else "it cannot mend this"
        )
        return f"`lnnkb fix` does not help: {never}."
    command = "`lnnkb fix --approximate`" if fix.approximate else "`lnnkb fix`"
    values = ", and changes the values a little" if fix.approximate else ""
    packing = [f"Then pack with {shlex.join(fix.tpacker_args)}."] if fix.tpacker_args else []
    sentence = f"{command} mends the export without retraining{values} ({', '.join(fix.repairs)})."
    return " ".join((sentence, *packing, *fix.costs))


def _overview(reports: list[QueryReport], options: Sequence[str], verbose: bool) -> Iterator[str]:
    first = reports[0]
    releases = f"Thinker {first.toolchain}" + (f" and Linger {first.linger}" if first.linger else "")
    name = plain(first.layer or first.model if first.answer else _shown(first.uses[0]))
    if len(reports) == 1:
        words = answer_words(first)
        yield f"{name} on {first.chip} with {releases}: {_coloured(words, words, bold=True)}"
    else:
        yield from (f"{name} with {releases}", "", *_side_by_side(reports), "")
    sections = {
        "Limits": labelled_rows(_limits(reports)),
        "Ordinary uses": labelled_rows((fate_words(use), _shown(use)) for use in first.uses)
        if len(reports) == 1
        else (),
        "What goes wrong": labelled_rows(_merged(reports, _defects)),
        "Instead": labelled_rows(_merged(reports, _instead)),
        "All conditions" if verbose else "Conditions": labelled_rows(_conditions(reports, verbose)),
    }
    # Several chips need more rows, and still get one screen.
    gap = [""] if len(reports) == 1 else []
    for title, rows in sections.items():
        if lines := list(rows):
            yield from (*gap, style(title, bold=True), *lines)
    notes = dict.fromkeys(note for report in reports for note in (*report.missing[:1], *report.notes))
    yield from (*gap, *labelled_rows(("note", note) for note in notes)) if notes else ()
    if first.answer and first.example and any(report.answer != "no" for report in reports):
        yield from ("", f"Next: ask about your own call: {_command(first.example, reports, options)}")


def _side_by_side(reports: list[QueryReport]) -> Iterator[str]:
    rows = [["", *(report.chip for report in reports)]]
    rows += [["", *map(answer_words, reports)]] if reports[0].answer else []
    for uses in zip(*(report.uses for report in reports), strict=True):
        rows.append([plain(_shown(uses[0])) if reports[0].answer else "", *map(fate_words, uses)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    # The chips come first, since a call can be long.
    for label, *cells in rows:
        shown = [style(plain(cell), fg=_COLOURS.get(cell), bold=not label) for cell in cells]
        gaps = [" " * (width - len(cell) + 2) for cell, width in zip(cells, widths[1:], strict=True)]
        yield f"  {''.join(map(str.__add__, shown, gaps))}{label}".rstrip()


def _merged(
    reports: list[QueryReport], rows_of: Callable[[QueryReport], Iterable[tuple[str, str]]]
) -> Iterator[tuple[str, str]]:
    """Each row once, with the chips that it holds on unless that is all of them."""
    chips: dict[tuple[str, str], dict[str, None]] = {}
    for report in reports:
        for row in rows_of(report):
            chips.setdefault(row, {})[str(report.platform)] = None
    for (label, words), names in chips.items():
        yield label, words if len(names) == len(reports) else f"{words} ({', '.join(names)})"


def _limits(reports: list[QueryReport]) -> Iterator[tuple[str, str]]:
    """One row for each parameter, in which the chips' forms of one rule stand together."""
    parameters = {limit.rule: limit.of for report in reports for limit in report.limits}
    forms = list(_merged(reports, lambda report: ((limit.rule, limit.says) for limit in report.limits)))
    for name in dict.fromkeys(parameters.values()):
        rules = [rule for rule, parameter in parameters.items() if parameter == name]
        yield name, "; ".join(dict.fromkeys(words for rule in rules for of, words in forms if of == rule))


def _defects(report: QueryReport) -> Iterator[tuple[str, str]]:
    """With a defect's own advice where the answer offers nothing better."""
    stuck = report.answer == "no" and not any(ways_out(report))
    own = [Defect(it.rule, it.stage, it.limit or it.message, it.advice) for it in report.findings]
    for defect in [defect for use in report.uses for defect in use.defects] if report.uses else own:
        yield defect.stage, " ".join(filter(None, (defect.says, defect.advice * stuck, f"[{defect.rule}]")))


def _instead(report: QueryReport, label: str = "write") -> Iterator[tuple[str, str]]:
    blocked = [use.inputs for use in report.uses if use.fate in ("fails", "after-fix")]
    for other, words in ways_out(report):
        yield (
            (label, (other.call if other.inputs == blocked[0] else _shown(other)) + words)
            if other
            else ("adapt", words)
        )


def _conditions(reports: list[QueryReport], verbose: bool) -> Iterator[tuple[str, str]]:
    if verbose:
        yield from _merged(reports, lambda report: ((it.stage, f"{it.limit} [{it.rule}]") for it in report.depends_on))
    elif not reports[0].uses:
        rules = {it.rule for report in reports if report.verdict == "unknown" for it in report.depends_on}
        yield from [("open", f"{len(rules)} on its attributes and tensors; see --verbose")] if rules else ()


def _shown(use: TriedCall) -> str:
    return f"{use.call} on {' and '.join(_sizes(use))}"


def _sizes(use: TriedCall) -> list[str]:
    return [",".join(map(str, dims)) for dims in use.inputs]


def _command(use: TriedCall | None, reports: list[QueryReport], options: Sequence[str]) -> str:
    platform = ["-p", str(reports[0].platform)] if len(reports) == 1 else []
    question = [use.call, *platform, *(word for dims in _sizes(use) for word in ("--input", dims))] if use else []
    return plain(shlex.join(["lnnkb", "query", *question, *options]))


def _coloured(words: str, meaning: str, *, bold: bool = False) -> str:
    return style(plain(words), fg=_COLOURS.get(meaning, "yellow"), bold=bold)
