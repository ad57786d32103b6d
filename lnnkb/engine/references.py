"""Where the documentation speaks of a rule. The site's generators take their page names from here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lnnkb.records.matrix import Matrix

if TYPE_CHECKING:
    from lnnkb.records.models.confusable import Confusable

NOTES = "confusables/"


def operator_page(matrix: Matrix, operator: str) -> str:
    """Names that differ only in case, such as topN and TopN, must not share a file on macOS or Windows."""
    rank = sum(other < operator and other.lower() == operator.lower() for other in matrix.operators)
    return f"operators/{operator}-{rank + 1}/" if rank else f"operators/{operator}/"


def note_page(note: Confusable) -> str:
    return f"{NOTES}{note.confusable}/"


def notes_on(matrix: Matrix, name: str) -> list[Confusable]:
    """The notes that set this operator, or this name for one, apart from its look-alikes."""
    record = matrix.op_types.get(name)
    names = {name.rpartition(".")[2].lower(), record.operator.lower() if record else ""}
    return [note for note in matrix.confusables if any(it.name.lower() in names for it in note.members)]


def docs_for(matrix: Matrix, rule: str) -> list[str]:
    """Paths within the site: the rule's own place, and then the notes on look-alikes of an operator without a path."""
    owner, _, anchor = rule.partition("/")
    variants = matrix.rules(rule)
    if not variants and any(it.rule == rule for record in matrix.exports for it in record.conditions):
        return [f"reference/exports/#{owner}-{anchor}"]
    if owner not in matrix.operators:
        return []
    lacks_path = not anchor or any(getattr(it, "path", None) == "definition-only" for it in variants)
    notes = notes_on(matrix, owner) if lacks_path and anchor != "no-runtime" else []
    return [operator_page(matrix, owner) + (f"#{anchor}" if variants else ""), *map(note_page, notes)]


def offline(pages: Iterable[str]) -> str:
    """The commands that show the notes among these pages, for a reader without the site."""
    notes = dict.fromkeys(page.rstrip("/") for page in pages if page.startswith(NOTES))
    return ", ".join(f"lnnkb explain {note}" for note in notes)
