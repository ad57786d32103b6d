"""A float model's findings for the terminal. A whole network breaks many rules at once, so this form is terse."""

from collections.abc import Iterator

from click import style

from lnnkb.engine.report import Finding, Report, grouped, place
from lnnkb.records.terms import STAGES
from lnnkb.render.escape import plain
from lnnkb.render.summary import repair_hint, some

_COLOURS = {"error": "red", "warning": "yellow"}


def finding_lines(report: Report) -> Iterator[str]:
    """While the model is blocked, findings on stages that do not count get one line each."""
    counted = STAGES[: STAGES.index(report.through) + 1] if report.verdict == "blocked" else STAGES
    groups = grouped(report.findings)
    for group in (group for group in groups if group[0].stage in counted):
        first = group[0]
        yield f"{_title(first)} · evidence: {first.evidence}"
        yield f"  {plain(first.message)}"
        others = some([it.observed.get("module") or str(it.node) for it in group[1:]])
        details = {"also at": others, "later": first.later, "accepted": first.accepted, "fix": first.advice}
        details["after the export"] = repair_hint(first)
        yield from (f"  {label}: {plain(text)}" for label, text in details.items() if text)
        yield ""
    if later := [group for group in groups if group[0].stage not in counted]:
        yield style(f"After {report.through} (--through {STAGES[-1]} shows these in full):", bold=True)
        yield from (f"  {_title(group[0])}" + (f" and {len(group) - 1} more" if group[1:] else "") for group in later)
        yield ""
    if report.depends_on:
        rules = ", ".join(condition.rule for condition in report.depends_on)
        yield f"{style('Still open until training sets the scales', bold=True)} (see `lnnkb explain`): {plain(rules)}"
        yield ""


def _title(first: Finding) -> str:
    rule = style(f"{first.severity}[{plain(first.rule)}]", fg=_COLOURS.get(first.severity), bold=True)
    return f"{rule} {first.stage} · {plain(place(first))}"
