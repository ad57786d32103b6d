"""A diff as text, Markdown or JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from click import style

from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.render.escape import markdown, plain
from lnnkb.review.diff.change import Change, FieldChange
from lnnkb.review.diff.consequences import Flip

_LONGEST = 160
_MOST_ROWS = 500
"""GitHub drops a job summary of more than 1 MiB."""
_COLOURS = {"widened": "green", "narrowed": "red", "added": "cyan", "removed": "magenta", "changed": "yellow"}
_MINOR = {"evidence": "Evidence only", "probes": "Probes", "reworded": "Wording and sources"}
_WORDS = {"evidence": "in evidence only", "probes": "in probes"}


@dataclass
class Diff:
    old: str
    new: str
    changes: list[Change]
    releases: list[str]
    """Those compared. A change that holds on all of them names none."""
    models: int = 0
    flips: list[Flip] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)
    """Models that neither side can judge, with the reason."""


def as_json(diff: Diff) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **asdict(diff)}


def as_text(diff: Diff) -> str:
    lines = []
    for change in diff.changes:
        kind = "" if change.kind == "evidence" else style(_verb(change), fg=_COLOURS.get(change.kind))
        account = "; ".join(filter(None, (", ".join(filter(None, (plain(_edits(change)), kind))), _evidence(change))))
        lines.append(f"{plain(_scope(change, diff))} · {style(plain(_subject(change)), bold=True)}: {account}")
    lines += [plain(f"{it.model} on {it.platform}: {it.old} → {it.new}{_why(it, ' ({})')}") for it in diff.flips]
    lines += [plain(f"{model}: not judged: {reason}") for model, reason in diff.unusable.items()]
    return "\n".join((*lines, _summary(diff)))


def as_markdown(diff: Diff) -> str:
    lines = [f"## Claims: {markdown(diff.old)} → {markdown(diff.new)}", "", _summary(diff)]
    lines += _change_table([change for change in diff.changes if change.kind not in _MINOR], diff)
    rows = [(it.model, it.platform or "", f"{it.old} → {it.new}", _why(it, "{}")) for it in diff.flips]
    rows += [(model, "", "not judged", reason) for model, reason in diff.unusable.items()]
    lines += _table(("Model", "Platform", "Verdict", "Why"), rows)
    for kind, title in _MINOR.items():
        if changes := [change for change in diff.changes if change.kind == kind]:
            summary = f"<details><summary>{title} ({len(changes)})</summary>"
            lines += ["", summary, *_change_table(changes, diff), "", "</details>"]
    return "\n".join(lines)


def _change_table(changes: list[Change], diff: Diff) -> Iterator[str]:
    rows = [
        (_subject(it), _scope(it, diff), _edits(it), _verb(it), _evidence(it).removeprefix("evidence "))
        for it in changes
    ]
    return _table(("Rule or record", "On", "Change", "Effect", "Evidence"), rows)


def _table(headings: tuple[str, ...], rows: list[Any]) -> Iterator[str]:
    if rows:
        yield from ("", f"| {' | '.join(headings)} |", "|---" * len(headings) + "|")
        yield from (f"| {' | '.join(markdown(_short(cell, 400)) for cell in row)} |" for row in rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield f"\nAnd {len(rows) - _MOST_ROWS} more; `lnnkb diff` prints them all as text."


def _summary(diff: Diff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    listed = ", ".join(f"{count} {_WORDS.get(kind, kind)}" for kind, count in counts.items())
    models = f" Verdicts that flip: {len(diff.flips)} of {diff.models}." if diff.models else ""
    return (f"Changes: {listed}." if listed else "No claim changes.") + models


def _scope(change: Change, diff: Diff) -> str:
    releases = "" if change.releases == diff.releases else f" with Thinker {', '.join(change.releases)}"
    return ", ".join(change.platforms) + releases


def _subject(change: Change) -> str:
    return f"{change.subject} ({change.where})" if change.where else change.subject


def _verb(change: Change) -> str:
    return "probes changed" if change.kind == "probes" else change.kind


def _edits(change: Change) -> str:
    def describe(edit: FieldChange) -> str:
        if change.kind in ("added", "removed"):
            return _short(edit.new or edit.old or "", _LONGEST)
        old, new = edit.old or "none", edit.new or "none"
        alike = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(min(old, new)))
        if max(len(old), len(new)) > _LONGEST and (shared := alike - 30) > 0:
            old, new = f"…{old[shared:]}", f"…{new[shared:]}"
        return f"{edit.what} {_short(old, _LONGEST)} → {_short(new, _LONGEST)}".lstrip()

    return "; ".join(map(describe, change.edits))


def _evidence(change: Change) -> str:
    if change.kind == "evidence":
        return f"evidence {change.old_evidence} → {change.new_evidence}"
    unchanged = change.kind == "reworded" and change.old_evidence == change.new_evidence
    return f"evidence {change.new_evidence}" if change.new_evidence and not unchanged else ""


def _why(flip: Flip, form: str) -> str:
    parts = [f"{words} {', '.join(it)}" for words, it in (("no longer", flip.lifted), ("now", flip.raised)) if it]
    return form.format("; ".join((*parts, *flip.missing))) if parts or flip.missing else ""


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
