"""A report as Markdown, for a pull request or a job summary."""

from collections.abc import Iterator

from lnnkb.engine.report import Report, grouped, place
from lnnkb.engine.steps import next_step
from lnnkb.render.escape import markdown
from lnnkb.render.summary import basis, headline, memory_lines, repeats


def render(reports: list[Report]) -> str:
    return "\n\n".join("\n".join(_report(report)).rstrip() for report in reports)


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(markdown, cells))} |"


def _table(headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> list[str]:
    return [_row(*headings), "|---" * len(headings) + "|", *(_row(*row) for row in rows), ""] if rows else []


def _report(report: Report) -> Iterator[str]:
    yield from (f"## {markdown(report.model)}", "", f"**{markdown(headline(report))}**", "")
    if report.verdict == "error":
        return
    yield from _table(tuple(report.stages), [tuple(report.stages.values())])
    rows: list[tuple[str, ...]] = []
    for group in grouped(report.findings):
        first = group[0]
        where = place(first) + (f"; also {repeats(group)}" if len(group) > 1 else "")
        advice = next_step(first, before_export=bool(report.linger)) + (f" ({first.later})" if first.later else "")
        advice = f"Accepted: {first.accepted}" if first.accepted else advice
        rows.append((f"{first.severity} {first.rule}", first.stage, where, first.message, advice, first.evidence))
    yield from _table(("Rule", "Stage", "Where", "Finding", "Advice", "Evidence"), rows)
    yield from _table(("Depends on", "Stage", "Condition"), [(it.rule, it.stage, it.limit) for it in report.depends_on])
    memory = [f"{name}: {use}" for name, use in memory_lines(report.memory)] if report.memory else []
    yield from (f"- {markdown(line)}" for line in (basis(report), *memory, *report.missing, *report.notes))
