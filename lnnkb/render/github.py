"""A report as GitHub Actions annotations."""

from collections.abc import Iterator
from itertools import zip_longest

from lnnkb.engine.report import Report, grouped, place
from lnnkb.engine.steps import next_step
from lnnkb.project.acceptance import standing_verdict
from lnnkb.render.escape import workflow_data, workflow_property
from lnnkb.render.summary import headline, repeats, some

_COMMANDS = {"error": "error", "blocked": "error", "warning": "warning", "unknown": "warning"}
_WARNING = "Warning: "
_SHOWN_OF_A_KIND = 10


def render(reports: list[Report]) -> str:
    """GitHub shows only a step's first few of each kind. So the verdicts come first, and then the models take turns."""
    verdicts = [line for report in reports for line in _verdict(report)]
    findings = filter(None, (line for turn in zip_longest(*map(_findings, reports)) for line in turn))
    return "\n".join((*_tally(reports), *verdicts, *findings))


def annotation(severity: str, message: str, **properties: str) -> str:
    fields = ",".join(f"{name}={workflow_property(value)}" for name, value in properties.items())
    return f"::{_COMMANDS.get(severity, 'notice')} {fields}::{workflow_data(message)}"


def _tally(reports: list[Report]) -> Iterator[str]:
    """Where even the verdicts are too many."""
    for severity, verdicts in (("error", ("blocked", "error")), ("warning", ("unknown",))):
        named = [f"{report.model}: {headline(report)}" for report in reports if standing_verdict(report) in verdicts]
        if len(named) > _SHOWN_OF_A_KIND:
            yield annotation(severity, "\n".join(named), title=f"lnnkb: {len(named)} of {len(reports)} checks")


def _findings(report: Report) -> Iterator[str]:
    for group in grouped(report.findings) if report.verdict != "error" else ():
        first = group[0]
        also = f" Also at {repeats(group)}." if len(group) > 1 else ""
        step = next_step(first, before_export=bool(report.linger))
        severity, advice = ("note", f"Accepted: {first.accepted}") if first.accepted else (first.severity, step)
        message = f"{place(first)}: {first.message}{also} {advice}".strip()
        yield annotation(severity, message, file=report.model, title=f"{first.rule} ({first.stage})")


def _verdict(report: Report) -> Iterator[str]:
    warnings = [note for note in report.notes if note.startswith(_WARNING)]
    for note in warnings:
        yield annotation("warning", note.removeprefix(_WARNING), file=report.model, title="lnnkb")
    broken = [finding.rule for finding in report.errors() if not finding.accepted and report.verdict == "blocked"]
    cause = f", by {some([*dict.fromkeys(broken)])}" if broken else ""
    summary = "; ".join((headline(report) + cause, *report.missing))
    summary = "\n".join((summary, *(note for note in report.notes if note not in warnings)))
    yield annotation(standing_verdict(report), summary, file=report.model, title="lnnkb")
