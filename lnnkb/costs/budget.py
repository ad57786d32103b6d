"""Holding a model to its budget. The packer knows nothing of it, so the stages stay as they are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lnnkb.costs.macs import total_macs
from lnnkb.engine.memory import explain_overflow
from lnnkb.engine.report import Finding, Report
from lnnkb.engine.settings import Budget, Settings
from lnnkb.engine.target import Target
from lnnkb.graph.model import Graph

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Chip

RULES = "Budget/"
_PAGE = "guide/costs/#budgets"


@dataclass(frozen=True)
class _Item:
    rule: str
    unit: str
    advice: str


_MOVE_OUT = (
    "`lnnkb profile` shows which buffers are largest, and `lnnkb fix` searches the packer's options for a smaller plan."
)
_ITEMS = {
    "macs": _Item("macs", "MACs", "`lnnkb profile` shows the layers that cost most."),
    "share_mem_bytes": _Item("share-mem", "bytes of shared memory", _MOVE_OUT),
    "psram_bytes": _Item("psram", "bytes of PSRAM", "Use fewer parameters, or raise --threshold4 to move tensors out."),
    "psram_buffer_bytes": _Item(
        "psram-buffers", "bytes of PSRAM beside the parameters", "Raise --threshold4, or use a smaller input."
    ),
}


def hold_to_budget(report: Report, settings: Settings, graph: Graph, target: Target) -> None:
    findings = list(_findings(report, settings.budget, graph, target))
    if (part := settings.part) and part.platform == report.platform:
        findings += _hold_to_part(report, part, settings.budget)
    report.findings += findings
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
        yield finding
