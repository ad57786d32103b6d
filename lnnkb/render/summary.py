"""What the formats for people have in common."""

from lnnkb.engine.references import offline
from lnnkb.engine.report import Finding, MemoryUse, Report

SIMULATED = "Run and numerics were measured on the vendor's x86 simulator, not on a chip."
_NAMES_SHOWN = 3


def some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def repeats(group: list[Finding]) -> str:
    """The other nodes of a group, each with its observed values where those differ."""
    first, *others = group

    def describe(other: Finding) -> str:
        values = [f"{name} {value}" for name, value in other.observed.items() if first.observed.get(name) != value]
        values += [str(other.op_type)] if other.op_type != first.op_type else []
        return f"{other.node} ({', '.join(values)})" if values else str(other.node)

    return some([describe(other) for other in others])


def finding_details(group: list[Finding]) -> dict[str, str]:
    """What stands under a finding's message, by label."""
    first = group[0]
    details = {
        "also at": repeats(group),
        "affects": some(list(dict.fromkeys(name for finding in group for name in finding.affects))),
        "evidence": first.evidence_note and f"{first.evidence_note} [{first.evidence}]",
        "later": first.later,
        "accepted": first.accepted,
        "fix": first.advice,
        "repair": repair_hint(first),
        "see": offline(first.docs),
    }
    return {label: text for label, text in details.items() if text}


def headline(report: Report) -> str:
    if report.verdict == "error":
        return f"error: {report.error}"
    reach = ""
    if report.verdict == "unknown":
        reach = f", proven through {report.proven_through}" if report.proven_through else ""
    elif report.verdict == "supported" and report.through != "numerics":
        reach = f" through {report.through}"
    if accepted := sum(bool(finding.accepted) for finding in report.findings):
        reach += f" ({accepted} finding{'s' * (accepted > 1)} accepted)"
    return f"{report.verdict} on {report.platform} with Thinker {report.toolchain}{reach}"


def memory_lines(use: MemoryUse) -> list[tuple[str, str]]:
    memories = (
        ("shared memory", use.share_mem_bytes, use.share_mem_capacity, use.share_mem_parts),
        ("PSRAM", use.psram_bytes, use.psram_capacity, use.psram_parts),
    )
    return [
        (
            name,
            f"{used} of {capacity} bytes ({used / max(capacity, 1):.0%})"
            + (f": {', '.join(f'{kind} {size}' for kind, size in parts.items())}" if parts else ""),
        )
        for name, used, capacity, parts in memories
    ]


def repair_hint(finding: Finding) -> str:
    flag = "" if finding.repair_grade == "exact" else " --approximate"
    return finding.repair and f"`lnnkb fix{flag}` may remove this without retraining ({finding.repair})"
