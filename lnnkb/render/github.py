"""A report as GitHub Actions annotations."""

from collections.abc import Iterator

from lnnkb.engine.report import Report, grouped, place
from lnnkb.engine.steps import next_step
from lnnkb.project.acceptance import standing_verdict
from lnnkb.render.escape import workflow_data, workflow_property
from lnnkb.render.summary import headline, repeats

_COMMANDS = {"error": "error", "blocked": "error", "warning": "warning", "unknown": "warning"}
_WARNING = "Warning: "


def render(reports: list[Report]) -> str:
    return "\n".join(line for report in reports for line in _report(report))


def annotation(severity: str, message: str, **properties: str) -> str:
    fields = ",".join(f"{name}={workflow_property(value)}" for name, value in properties.items())
    return f"::{_COMMANDS.get(severity, 'notice')} {fields}::{workflow_data(message)}"


def _report(report: Report) -> Iterator[str]:
    for group in grouped(report.findings) if report.verdict != "error" else ():
        first = group[0]
        also = f" Also at {repeats(group)}." if len(group) > 1 else ""
        step = next_step(first, before_export=bool(report.linger))
        severity, advice = ("note", f"Accepted: {first.accepted}") if first.accepted else (first.severity, step)
        message = f"{place(first)}: {first.message}{also} {advice}".strip()
        yield annotation(severity, message, file=report.model, title=f"{first.rule} ({first.stage})")
    warnings = [note for note in report.notes if note.startswith(_WARNING)]
    for note in warnings:
        yield annotation("warning", note.removeprefix(_WARNING), file=report.model, title="lnnkb")
    summary = "; ".join((headline(report), *report.missing))
    summary = "\n".join((summary, *(note for note in report.notes if note not in warnings)))
    yield annotation(standing_verdict(report), summary, file=report.model, title="lnnkb")
