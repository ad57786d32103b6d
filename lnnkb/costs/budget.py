"""Holding a model to its budget. The packer knows nothing of it, so the stages stay as they are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lnnkb.costs.macs import total_macs
from lnnkb.engine.memory import explain_overflow
from lnnkb.engine.pipeline import Analysis
from lnnkb.engine.places import short_name
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Budget, Settings
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph
from lnnkb.units import show_time

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Chip

RULES = "Budget/"
_PAGE, _TIME_PAGE = "guide/costs/#budgets", "guide/costs/#time"
_MEASURE = "Measure it with the self-test of `lnnkb firmware`, and pass the result as --measured-time."


@dataclass(frozen=True)
class _Item:
    rule: str
    unit: str
    advice: str


_MOVE_OUT = (
    "`lnnkb profile` shows which buffers are largest, and `lnnkb fix` searches the packer's options for a smaller plan."
)
_FEWER_NODES = "The tables grow with the number of nodes. Give the runtime more PSRAM, or use fewer or smaller layers."
_ITEMS = {
    "macs": _Item("macs", "MACs", "`lnnkb profile` shows the layers that cost most."),
    "share_mem_bytes": _Item("share-mem", "bytes of shared memory", _MOVE_OUT),
    "psram_bytes": _Item("psram", "bytes of PSRAM", "Use fewer parameters, or raise --threshold4 to move tensors out."),
    "psram_buffer_bytes": _Item(
        "psram-buffers", "bytes of PSRAM beside the parameters", "Raise --threshold4, or use a smaller input."
    ),
}


def hold_to_budget(report: Report, settings: Settings, graph: Graph, analysis: Analysis) -> None:
    target = analysis.target
    findings = [*_findings(report, settings.budget, graph, target), *_hold_to_time(report, settings.budget, analysis)]
    if (part := settings.part) and part.platform == report.platform:
        findings += _hold_to_part(report, part, settings.budget)
    report.findings += findings
    report.memory = report.memory and replace(report.memory, share_mem_budget=settings.budget.share_mem_bytes)
    if any(finding.violated for finding in findings):
        report.verdict = "blocked"
    elif findings and report.verdict == "supported":
        report.verdict = "unknown"
    ignored = target.given_options.psramsize
    if report.memory and ignored and report.memory.psram_bytes > ignored and not report.errors("pack"):
        report.notes.append(
            f"The plan takes {report.memory.psram_bytes} bytes of PSRAM, and this packer ignores --psramsize. "
            f"To fail above that, pass --max-psram {ignored}."
        )


def _hold_to_time(report: Report, budget: Budget, analysis: Analysis) -> list[Finding]:
    """A measured time decides. An estimate within the budget adds only a note, since a chip can be slower."""
    if budget.seconds is None:
        return []
    from lnnkb.costs.timing import estimate, place_of_package, schedule  # a check without this budget need not load it

    allowed = 1000 * budget.seconds
    limit, advice = f"The budget is {show_time(allowed)} a call.", "`lnnkb profile --time` shows where the time goes."
    finding = Finding(f"{RULES}time", "error", "pack", None, None, "", advice, "none", limit=limit, docs=[_TIME_PAGE])
    if budget.measured_seconds is not None:
        needed = 1000 * budget.measured_seconds
        said = f"a call took {show_time(needed)} on your chip"
    else:
        time = estimate(schedule(analysis), analysis.target.platform.platform, place_of_package(budget))
        needed, place = time.milliseconds or 0, "flash" if time.package_in == "flash" else "PSRAM"
        said = f"a call takes an estimated {show_time(needed)} with the package in {place}"
        if needed <= allowed and (time.milliseconds is None or time.left_out):
            why = time.detail if time.milliseconds is None else f"not estimated for {short_name(time.left_out[0])}"
            finding.severity, finding.violated, finding.advice = "warning", False, _MEASURE
            finding.message = f"cannot be decided, since the time is {why}. {limit}"
            return [finding]
    if needed > allowed:
        finding.message = f"{said}, which is over the budget of {show_time(allowed)}."
        finding.observed = {"milliseconds": f"{needed:.6g}"}
        return [finding]
    said = f"{said[0].upper()}{said[1:]}, which is within the budget of {show_time(allowed)}."
    if budget.measured_seconds is None:
        in_flash = f" In flash it takes {show_time(time.flash_ms or 0)}." if place != "flash" else ""
        said += f"{in_flash} An estimate is no promise. {_MEASURE}"
    report.notes.append(said)
    return []


def _hold_to_part(report: Report, part: Chip, budget: Budget) -> list[Finding]:
    """The packer gives every chip the same PSRAM. A budget without the parameters says that they stay in flash."""
    report.part = part.part
    if not (use := report.memory):
        return []
    report.memory = replace(use, psram_capacity=part.psram_bytes)
    in_flash = budget.psram_buffer_bytes is not None
    parts = {kind: size for kind, size in use.psram_parts.items() if not (in_flash and kind == "parameters")}
    parts["runtime tables"] = use.table_bytes
    if (needed := sum(parts.values())) <= part.psram_bytes:
        return []
    message = f"the model needs {needed} bytes of PSRAM, and {part.part} has {part.psram_bytes}."
    advice = "Use a part with more PSRAM, or a smaller model."
    advice += "" if in_flash else " If the package stays in flash, say so with --max-psram-buffers."
    finding = Finding(f"{RULES}part", "error", "pack", None, None, message, advice, "none", docs=[_PAGE])
    finding.limit, finding.observed = (
        f"{part.part} has {part.psram_bytes} bytes of PSRAM.",
        {"psram_bytes": str(needed)},
    )
    explain_overflow(finding, parts, use.largest_in_psram)
    return [finding]


def _findings(report: Report, budget: Budget, graph: Graph, target: Target) -> Iterator[Finding]:
    use = report.memory
    needs = {
        "macs": None if budget.macs is None else total_macs(graph, target),
        "share_mem_bytes": use and use.share_mem_bytes,
        "psram_bytes": use and use.psram_bytes + use.table_bytes,
        "psram_buffer_bytes": use and use.psram_bytes + use.table_bytes - use.psram_parts.get("parameters", 0),
    }
    for name, item in _ITEMS.items():
        allowed, needed = getattr(budget, name), needs[name]
        if allowed is None or (needed is not None and needed <= allowed):
            continue
        limit = f"The budget is {allowed} {item.unit}."
        finding = Finding(RULES + item.rule, "error", "pack", None, None, "", "", "none", limit=limit, docs=[_PAGE])
        if needed is None:
            missing = "a count for every layer" if name == "macs" else "a memory plan"
            finding.severity, finding.violated = "warning", False
            finding.message = f"cannot be decided without {missing}: {limit}"
        else:
            finding.message = f"the model needs {needed} {item.unit}, {needed - allowed} over the budget of {allowed}."
            finding.advice, finding.observed = item.advice, {name: str(needed)}
            if use and name.startswith("psram"):
                finding.message += f" The runtime's own tables take {use.table_bytes} of them."
                finding.advice = _FEWER_NODES if use.table_bytes > allowed else finding.advice
        yield finding
