"""A note on confusable operators, for `explain`."""

from __future__ import annotations

from textwrap import fill
from typing import TYPE_CHECKING, Any

from click import style

from lnnkb.engine.references import note_page
from lnnkb.engine.target import Target
from lnnkb.evidence.worked import compute, describe_array, describe_calls, describe_value, example_values, shown_values
from lnnkb.render.escape import plain
from lnnkb.render.text import labelled

if TYPE_CHECKING:
    from lnnkb.records.models.confusable import Confusable


def note_facts(note: Confusable, targets: list[Target]) -> dict[str, Any]:
    values = example_values(note)
    return {
        "title": note.title,
        "summary": note.summary,
        "values": {name: describe_array(values[name]) for name in shown_values(note)},
        "members": [
            {
                "name": it.name,
                "computes": it.computes,
                "example": describe_calls(it.example) if it.example else "",
                "result": describe_value(compute(it.example, values)) if it.example else "",
            }
            for it in note.members
        ],
        "alternatives": [
            {
                **{key: getattr(it, key) for key in ("rule", "title", "says", "torch")},
                "evidence": {target.platform.platform: target.level(it) for target in targets if target.covers(it)},
            }
            for it in note.recipes
        ],
        "docs": [note_page(note)],
    }


def render_note(facts: dict[str, Any]) -> str:
    def paragraph(text: str) -> str:
        return fill(plain(" ".join(text.split())), 100, initial_indent="  ", subsequent_indent="  ")

    lines = [style(plain(facts["title"]), bold=True), paragraph(facts["summary"]), ""]
    lines += [f"  {name} = {value}" for name, value in facts["values"].items()]
    for member in facts["members"]:
        lines += ["", style(plain(member["name"]), bold=True), paragraph(member["computes"])]
        lines += [f"  {plain(member['example'])} = {member['result']}"] if member["example"] else []
    for recipe in facts["alternatives"]:
        levels = ", ".join(f"{platform}: {level}" for platform, level in recipe["evidence"].items())
        lines += ["", style(f"If you meant: {plain(recipe['title'])}", bold=True), paragraph(recipe["says"])]
        lines += [labelled("PyTorch", " ".join(recipe["torch"].split()))] if recipe["torch"] else []
        lines.append(labelled("evidence", levels or "none here"))
    return "\n".join(lines)
