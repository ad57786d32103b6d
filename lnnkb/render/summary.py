"""What the formats for people have in common."""

from lnnkb.engine.report import Finding, MemoryUse, Report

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


def headline(report: Report) -> str:
    if report.verdict == "error":
        return f"error: {report.error}"
    reach = ""
    if report.verdict == "unknown":
        reach = f", proven through {report.proven_through}" if report.proven_through else ""
    elif report.verdict == "supported" and report.through != "numerics":
        reach = f" through {report.through}"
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
