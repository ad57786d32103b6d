"""What the formats for people have in common."""

import shlex

from lnnkb.engine.places import short_name
from lnnkb.engine.references import offline
from lnnkb.engine.report import Finding, MemoryUse, Report
from lnnkb.engine.sentences import observation
from lnnkb.engine.steps import next_step

SIMULATED = "Run and numerics were measured on the vendor's x86 simulator, not on a chip."
_NAMES_SHOWN = 3


def some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def repeats(group: list[Finding]) -> str:
    """The other nodes of a group, each with its observed values where those differ."""
    first, *others = group

    def describe(other: Finding) -> str:
        differing = {name: value for name, value in other.observed.items() if first.observed.get(name) != value}
        values = [observation(differing)] if differing and "module" not in differing else []
        values += [str(other.op_type)] if other.op_type != first.op_type else []
        name = other.module or short_name(str(other.node))
        return f"{name} ({', '.join(values)})" if values else name

    return some([describe(other) for other in others])


def finding_details(group: list[Finding], *, before_export: bool = False) -> dict[str, str]:
    """What stands under a finding's message, by label."""
    first = group[0]
    details = {
        "also at": repeats(group),
        "affects": some(list(dict.fromkeys(short_name(name) for finding in group for name in finding.affects))),
        "evidence": first.evidence_note and f"{first.evidence_note} [{first.evidence}]",
        "later": first.later,
        "accepted": first.accepted,
        "see": offline(first.docs),
        "next": next_step(first, before_export=before_export),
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


def basis(report: Report) -> str:
    """What the command line said, for a page that is read without it."""
    options = f"the options `{shlex.join(report.packer_options)}`" if report.packer_options else "its default options"
    return f"This answer holds {f'for the part {report.part}, and ' if report.part else ''}for tpacker with {options}."


def memory_lines(use: MemoryUse) -> list[tuple[str, str]]:
    tables = {"runtime tables": use.table_bytes} if use.table_bytes else {}
    memories = (
        ("shared memory", use.share_mem_bytes, use.share_mem_capacity, use.share_mem_parts),
        ("PSRAM", use.psram_bytes + use.table_bytes, use.psram_capacity, use.psram_parts | tables),
    )
    return [
        (
            name,
            f"{used} of {capacity} bytes ({used / max(capacity, 1):.0%})"
            + (f": {', '.join(f'{kind} {size}' for kind, size in parts.items())}" if parts else ""),
        )
        for name, used, capacity, parts in memories
    ]
