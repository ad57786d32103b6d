"""A report for the terminal. Colour is written always; the command line strips it where it is unwanted."""

from collections.abc import Iterator

from click import style

from lnnkb.engine.report import Finding, Report, grouped, place
from lnnkb.render.escape import plain
from lnnkb.render.summary import SIMULATED, finding_details, headline, memory_lines, some

_COLOURS = {
    **dict.fromkeys(("supported", "pass"), "green"),
    **dict.fromkeys(("blocked", "fail", "error"), "red"),
    **dict.fromkeys(("unknown", "warning"), "yellow"),
}


def render(reports: list[Report]) -> str:
    text = "\n\n".join("\n".join(_report(report)) for report in reports)
    if len(reports) > 1:
        verdicts = [report.verdict for report in reports]
        tally = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(verdicts))
        counted = "models" if len({report.model for report in reports}) == len(reports) else "checks"
        text += f"\n\n{len(reports)} {counted}: {tally}"
    return text


def labelled(label: str, text: str) -> str:
    return f"  {style(f'{label}:'.ljust(9), dim=True)} {plain(text)}"


def _report(report: Report) -> Iterator[str]:
    for group in grouped(report.findings) if report.verdict != "error" else ():
        yield from _group(group, before_export=bool(report.linger))
        yield ""
    depends_on = [] if report.linger else report.depends_on
    if depends_on and report.verdict == "blocked":
        yield labelled("open", some([condition.rule for condition in depends_on]))
        yield ""
    elif depends_on:
        yield style("It depends on:", bold=True)
        for condition in depends_on:
            yield f"  {plain(condition.rule)} ({condition.stage}): {plain(condition.limit)}"
        yield ""
    yield f"{plain(report.model)}: {style(plain(headline(report)), fg=_COLOURS[report.verdict], bold=True)}"
    if report.verdict == "error":
        return
    stages = " · ".join(f"{stage} {style(outcome, fg=_COLOURS[outcome])}" for stage, outcome in report.stages.items())
    yield f"{labelled('stages', '')}{stages}"
    if len(report.nodes) == 1 and report.nodes[0].claim:
        node = report.nodes[0]
        yield labelled("path", f"{node.path} ({node.claim}), evidence: {node.evidence}")
    for name, use in memory_lines(report.memory) if report.memory else ():
        yield labelled("memory", f"{name} {use}")
    if report.linger and report.depends_on:
        yield labelled(
            "training", f"the trained scales will decide about {', '.join(it.rule for it in report.depends_on)}"
        )
    yield from (labelled("missing", line) for line in report.missing)
    yield from (labelled("note", line) for line in report.notes)
    if report.stages["run"] == "pass":
        yield labelled("note", SIMULATED)


def _group(group: list[Finding], *, before_export: bool) -> Iterator[str]:
    first = group[0]
    title = style(f"{first.severity}[{plain(first.rule)}]", fg=_COLOURS.get(first.severity), bold=True)
    yield f"{title} {first.stage} · {plain(place(first))}"
    yield f"  {plain(first.message)}"
    details = finding_details(group, before_export=before_export)
    yield from (labelled(label, text) for label, text in details.items())
