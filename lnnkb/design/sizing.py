"""One size of a family, taken through the pipeline: what it costs, and what stands in its way."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING

from lnnkb.costs.budget import RULES as BUDGETS
from lnnkb.costs.budget import hold_to_budget
from lnnkb.costs.macs import total_macs
from lnnkb.costs.profile import TimeEstimate
from lnnkb.costs.timing import estimate, place_of_package, schedule
from lnnkb.design.code import Task, code_for
from lnnkb.design.reading import read_network
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTINGS
from lnnkb.engine.verdict import build_report
from lnnkb.errors import RecordError
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.prediction import predict
from lnnkb.records.terms import STAGES
from lnnkb.repair.forecast import predicted_draft
from lnnkb.repair.functions import EDITS
from lnnkb.repair.search import Search, usable_repairs

if TYPE_CHECKING:
    from lnnkb.records.models.architecture import Architecture


@dataclass(frozen=True)
class Use:
    """How much a network takes of one limit."""

    limit: str
    """A field of Budget."""
    needs: float
    allowed: float
    stated: bool
    """False for the chip's own memory."""

    @property
    def share(self) -> float:
        return self.needs / self.allowed if self.allowed else float("inf")


@dataclass
class Sized:
    width: int
    depth: int
    code: str
    parameters: int
    repairs: list[str]
    """The exact ones that `lnnkb fix` is forecast to make. All costs are those after them."""
    settings: Settings
    report: Report
    analysis: Analysis

    @cached_property
    def time(self) -> TimeEstimate:
        return estimate(schedule(self.analysis), str(self.settings.platform), place_of_package(self.settings.budget))

    @cached_property
    def macs(self) -> int | None:
        return total_macs(self.analysis.loaded, self.analysis.target)

    @cached_property
    def costs(self) -> dict[str, float | None]:
        """By the fields of Budget. The time is rounded up to a microsecond."""
        if not (use := self.report.memory):
            return {"macs": self.macs}
        psram, milliseconds = use.psram_bytes + use.table_bytes, None if self.time.left_out else self.time.milliseconds
        return {
            "macs": self.macs,
            "share_mem_bytes": use.share_mem_bytes,
            "psram_bytes": psram,
            "psram_buffer_bytes": psram - use.psram_parts.get("parameters", 0),
            "seconds": milliseconds and ceil(1000 * milliseconds) / 1e6,
        }

    @cached_property
    def uses(self) -> list[Use]:
        """The fullest first."""
        limits = [(name, getattr(self.settings.budget, name), True) for name in self.costs]
        if memory := self.report.memory:
            in_flash = self.settings.budget.psram_buffer_bytes is not None
            limits.append(("share_mem_bytes", memory.share_mem_capacity, False))
            limits.append(("psram_buffer_bytes" if in_flash else "psram_bytes", memory.psram_capacity, False))
        found = ((name, self.costs[name], allowed, stated) for name, allowed, stated in limits)
        uses = [Use(name, needs, most, stated) for name, needs, most, stated in found if needs and most is not None]
        return sorted(uses, key=lambda use: -use.share)

    @property
    def fullest(self) -> Use | None:
        """Of the budgets that were stated, or else of the chip's memories."""
        return min(self.uses, key=lambda use: not use.stated, default=None)

    @property
    def share_of_budget(self) -> float:
        return self.fullest.share if self.fullest else 0

    @cached_property
    def obstacles(self) -> list[Finding]:
        """Also what is only unproven, and what a chip was reported to fail on."""
        counted = STAGES[: STAGES.index(self.report.through) + 1]
        found = [
            finding
            for finding in self.report.findings
            if (finding.violated if finding.rule.startswith(SIGHTINGS) else finding.severity != "note")
            and (finding.stage in counted or finding.rule.startswith(SIGHTINGS))
        ]
        # A budget that cannot be decided follows from any other obstacle.
        return [finding for finding in found if finding.violated or not finding.rule.startswith(BUDGETS)] or found

    @property
    def fits(self) -> bool:
        return self.report.verdict == "supported" and not self.obstacles


def size(family: Architecture, task: Task, width: int, depth: int, settings: Settings) -> Sized:
    target = settings.target(str(settings.platform))
    try:
        code = code_for(family, task, width, depth)
        graph, parameters = read_network(code, target)
    except RecordError as error:
        raise RecordError(f"{family.file}: code: {error}") from None
    exporter = Exporter(target, settings.linger_release, settings.linger_config)
    prediction = predict(graph, exporter)

    def judged(analysis: Analysis, repairs: list[str]) -> Sized:
        report = build_report(analysis, family.family, settings.through or STAGES[-1], earlier=prediction.findings)
        report.linger = exporter.version
        hold_to_budget(report, settings, analysis.loaded, analysis)
        return Sized(width, depth, code, parameters, repairs, settings, report, analysis)

    plain = judged(prediction.analysis, [])
    faults = [finding for finding in plain.report.errors() if not finding.rule.startswith(BUDGETS)]
    if faults and all(finding.repair for finding in faults):
        return judged(*_repaired(prediction.analysis, plain.report))
    return plain


def _repaired(predicted: Analysis, report: Report) -> tuple[Analysis, list[str]]:
    """By exact edits alone. The packer's options are the search's to choose."""
    start = predicted_draft(predicted)
    foreseen = {(it.rule.rule, it.node and it.node.root) for it in predicted.judge.violations}
    of_stand_ins = start.known - foreseen
    start.faults = [fault for fault in start.faults if fault.key not in of_stand_ins]
    edits = [it for it in usable_repairs(start.target) if it.grade == "exact" and it.function in EDITS]
    names = {node.name for node in start.graph.nodes} | {tensor.name for tensor in start.graph.tensors()}
    draft = Search(edits, names, report.through).run(start)
    if not draft.steps:
        return predicted, []
    judge = draft.analysis.judge
    judge.violations = [it for it in judge.violations if (it.rule.rule, it.node and it.node.root) not in of_stand_ins]
    judge.undecided = [it for it in judge.undecided if (it.rule, it.node and it.node.root) not in of_stand_ins]
    return draft.analysis, list(dict.fromkeys(step.repair.repair for step in draft.steps))
