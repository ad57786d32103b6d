"""The last line of `check`: what to run next."""

import shlex
from collections.abc import Sequence
from pathlib import PurePath

from lnnkb.engine.report import Report
from lnnkb.project.acceptance import standing_verdict
from lnnkb.records.terms import STAGES
from lnnkb.render.escape import plain

_URGENCY = ("blocked", "unknown", "supported")


def closing_line(reports: Sequence[Report], options: Sequence[str]) -> str:
    """For the model that stands worst. `options` are those under which the reports were made."""
    usable = [report for report in reports if report.verdict != "error"]
    if not usable:
        return ""
    report = min(usable, key=lambda report: _URGENCY.index(standing_verdict(report)))
    model = f"./{report.model}" if report.model.startswith("-") else report.model
    stem = str(PurePath(model).with_suffix(""))

    def command(name: str, *more: str) -> str:
        return plain(shlex.join(["lnnkb", name, model, *more, "-p", str(report.part or report.platform), *options]))

    counted = STAGES[: STAGES.index(report.through) + 1]
    errors = [finding for finding in report.errors() if finding.stage in counted and not finding.accepted]
    grades = {finding.repair_grade for finding in errors}
    if report.linger and errors and "" not in grades:
        return "Next: quantize and export it with Linger, and run `lnnkb fix` on the export."
    if not report.linger and grades - {""}:
        flags = [] if "exact" in grades else ["--approximate"]
        return f"Next: {command('fix', '-o', f'{stem}.fixed.onnx', *flags)}"
    if errors or any("graph.open_dims" in finding.observed for finding in report.findings):
        return f"Next: take the steps above, and check again: {command('check')}"
    if report.linger:
        return "Next: quantize and export it with Linger, and run `lnnkb check` on the export."
    return f"Next: pack it with the real toolchain: {command('gate', '--out-dir', f'{stem}.gate')}"
