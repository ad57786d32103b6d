"""One model on several chips: where it stands on each, and where it would stand after `fix`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lnnkb.checking import Examination
from lnnkb.engine.pipeline import stated_platforms
from lnnkb.engine.report import Finding, MemoryUse, Report, Verdict
from lnnkb.engine.settings import Settings
from lnnkb.errors import ModelError, UsageError
from lnnkb.records.terms import STAGES

if TYPE_CHECKING:
    from onnx import ModelProto


@dataclass(slots=True)
class ChipRow:
    model: str
    platform: str
    verdict: Verdict
    after_fix: Verdict
    """The verdict on what `lnnkb fix` makes of this file."""
    after_export: Verdict | None
    """For a float model or another chip's export: a forecast for it, once exported for this chip and fixed."""
    share_mem_bytes: int | None
    psram_bytes: int | None
    """Both after `fix`; for a float model, before it."""
    share_mem_capacity: int
    blocker: str
    """The rule that is broken first; for another chip's export, the one that a new export would leave."""
    blocker_node: str | None
    is_float: bool


def chip_row(examination: Examination, settings: Settings) -> ChipRow:
    report, target = examination.report, examination.analysis.target
    stated = [name.lower() for name in stated_platforms(examination.graph)]
    first, last, after_fix, after_export = report, report, report.verdict, None
    try:
        if report.linger:
            after_export = "supported" if report.verdict == "blocked" and _is_mendable(examination) else report.verdict
        elif stated and target.platform.platform not in stated:
            first = last = _fixed(_relabelled(report.model, settings, target.platform.platform), settings)
            after_export = last.verdict
        elif report.verdict == "blocked":
            last = _fixed(report.model, settings)
            after_fix = last.verdict
    except (ModelError, UsageError):
        pass  # `fix` refuses this file, so it stays as it is
    blocker = next(iter(_blockers(first)), None)
    use: MemoryUse | None = last.memory
    return ChipRow(
        report.model,
        report.part or target.platform.platform,
        report.verdict,
        after_fix,
        after_export,
        use.share_mem_bytes if use else None,
        use.psram_bytes if use else None,
        target.platform.share_mem_bytes,
        blocker.rule if blocker else "",
        blocker.node if blocker else None,
        bool(report.linger),
    )


def _blockers(report: Report) -> list[Finding]:
    return [finding for finding in report.errors() if STAGES.index(finding.stage) <= STAGES.index(report.through)]


def _is_mendable(examination: Examination) -> bool:
    """Whether exact repairs clear the export that is predicted for a float model."""
    from lnnkb.repair.forecast import mend

    report, found = examination.report, {violation.rule.rule for violation in examination.analysis.judge.violations}
    # What Linger itself refuses, or a budget, is out of the search's sight.
    if any(finding.rule not in found for finding in _blockers(report)):
        return False
    mending = mend(examination.analysis, replace(report, findings=[]))
    return mending is not None and not mending.approximate


def _fixed(model: str | ModelProto, settings: Settings) -> Report:
    from lnnkb.repair.fixing import fix_model  # needs numpy and onnx, which a check does not

    return fix_model(model, settings).report


def _relabelled(path: str, settings: Settings, platform: str) -> ModelProto:
    """The export with the attributes that Linger writes for the other chip."""
    from onnx import helper

    from lnnkb.repair.document import Document

    model, record = Document(path).proto, settings.matrix.platform(platform)
    for node in model.graph.node:
        written = {attribute.name: attribute for attribute in node.attribute}
        if "platform" in written:
            written["platform"].s = record.spelling.encode()
            missing = {name: value for name, value in record.probe_attributes.items() if name not in written}
            node.attribute.extend(helper.make_attribute(name, value) for name, value in missing.items())
    return model
