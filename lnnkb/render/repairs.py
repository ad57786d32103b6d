"""What `fix` did, for the terminal."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from click import style

from lnnkb.engine.places import short_name
from lnnkb.render import text
from lnnkb.render.escape import plain
from lnnkb.render.summary import some
from lnnkb.render.table import number
from lnnkb.render.text import labelled
from lnnkb.repair.result import Comparison, CostChange, Fix
from lnnkb.units import show_time

_LEAST_SHOWN_MS = 0.001


def tpacker_command(fix: Fix, written: Path) -> list[str]:
    package = written.with_name(f"{written.stem}.bin" if written.suffix != ".bin" else f"{written.name}.bin")
    source, output = (f"./{path}" if str(path).startswith("-") else str(path) for path in (written, package))
    return ["tpacker", "-g", source, "-o", output, "-p", str(fix.report.platform), "-d", "False", *fix.tpacker_args]


def render(fix: Fix, written: Path, project_file: Path, entry: str | None) -> str:
    """`entry` is the model's for the project file; None if it has been added there."""
    lines = [*_applied(fix), text.render([fix.report])]
    lines += _declined(fix)
    if fix.comparison:
        lines.append(labelled("values", _compared(fix.comparison)))
    lines += [labelled("cost", describe_cost(fix.cost))] if fix.cost else []
    lines += [labelled("note", note) for note in fix.notes]
    if entry:
        lines += [
            "",
            plain(f"So that `lnnkb check` keeps these settings, put this in {project_file}, or pass --add-entry:"),
        ]
        lines += [f"  {plain(line)}" for line in entry.split("\n")]
    else:
        lines.append(labelled("note", f"Its entry is now in {project_file}."))
    count = len(fix.applied)
    lines += ["", plain(f"Wrote {written} with {count or 'no'} repair{'s' * (count != 1)}.")]
    blocked = fix.report.stages["pack"] == "fail"
    lead = " It will not pack yet. When the other faults are solved, pack it" if blocked else " Pack it"
    lines[-1] += plain(f"{lead} with the tpacker of Thinker {fix.report.toolchain}:")
    return "\n".join([*lines, f"  {plain(shlex.join(tpacker_command(fix, written)))}"])


def describe_cost(cost: CostChange) -> str:
    names = {
        "macs": "MACs",
        "parameter_bytes": "parameter bytes",
        "share_mem_bytes": "shared memory",
        "psram_bytes": "PSRAM",
    }
    pairs = {name: (getattr(cost.before, field), getattr(cost.after, field)) for field, name in names.items()}

    def change(before: int | None, after: int | None) -> str:
        if before == after:
            return f"{number(after)} as before"
        return f"{number(before)} → {number(after)}" + (f" ({after / before - 1:+.0%})" if before and after else "")

    changes = [f"{name} {change(*pair)}" for name, pair in pairs.items() if pair != (None, None)]
    if after := cost.after.milliseconds:
        before = cost.before.milliseconds
        earlier = f"{show_time(before)} → " if before and show_time(before) != show_time(after) else ""
        changes.append(f"estimated time {earlier}{show_time(after)}")
    return "; ".join(changes)


def _applied(fix: Fix) -> Iterator[str]:
    for it in fix.applied:
        title = style(f"repaired[{plain(it.repair)}]", fg="green" if it.grade == "exact" else "yellow", bold=True)
        yield f"{title} {it.grade} · {plain(some(list(dict.fromkeys(map(short_name, it.nodes)))) or 'the whole graph')}"
        yield f"  {plain(it.summary)}"
        details = {"removes": ", ".join(it.rules), "error": it.error, "cost": it.cost}
        details |= {"time": _added_time(it.added_ms), "evidence": it.evidence}
        yield from (labelled(label, detail) for label, detail in details.items() if detail)
        yield ""


def _added_time(milliseconds: float | None) -> str:
    if not milliseconds or abs(milliseconds) < _LEAST_SHOWN_MS:
        return ""
    return f"{'adds' if milliseconds > 0 else 'saves'} an estimated {show_time(abs(milliseconds))} a call"


def _declined(fix: Fix) -> Iterator[str]:
    shown = {finding.rule for finding in fix.remaining}
    reasons: dict[str, dict[str, str]] = {}
    for it in fix.declined:
        if it.rule in shown:
            reasons.setdefault(it.rule, {}).setdefault(it.repair, it.reason)
    for rule, by_repair in reasons.items():
        yield labelled("declined", f"{rule}: " + "; ".join(f"{name} ({reason})" for name, reason in by_repair.items()))


def _compared(comparison: Comparison) -> str:
    if comparison.largest_difference is None:
        return f"not compared with the original's: {comparison.obstacle}"
    how = "in the reference arithmetic, on a random input"
    if not comparison.largest_difference:
        return f"the same as the original's {how}"
    return f"up to {comparison.largest_difference:.3g} from the original's {how}"
