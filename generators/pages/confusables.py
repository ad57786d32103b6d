"""The notes on operators that look alike."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from generators.catalog import Catalog, path_label, reach, source_of
from generators.markup import blocks, fenced, heading, lines, link, page, section, small, styled, table, text
from generators.recipes import recipe_section
from generators.releases import chosen_release, inline_by_release
from lnnkb.inspection import (
    compute,
    describe_array,
    describe_calls,
    describe_value,
    example_values,
    note_page,
    shown_values,
)

if TYPE_CHECKING:
    from lnnkb.records.models.confusable import Confusable


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    notes: list[Confusable] = sorted(catalog.matrix.confusables, key=lambda it: it.title)
    yield page(
        "confusables/index.md",
        heading(1, "Operators that look alike"),
        "A similar name never implies support, or the same result. Each note says what the operators compute, shows it "
        "on a few numbers, and gives a graph that does what is usually meant.",
        table(
            ("Note", "In short"), ((link(text(it.title), source_of(note_page(it))), text(it.summary)) for it in notes)
        ),
    )
    for note in notes:
        yield page(
            source_of(note_page(note)),
            heading(1, text(note.title)),
            text(note.summary),
            section(2, "What each computes", _members(catalog, note)),
            section(2, "Worked example", _example(note)),
            section(
                2,
                "What you probably meant",
                *(recipe_section(catalog, recipe, 3) for recipe in note.recipes),
                lead=f"Verified means that this very graph was packed by Thinker {chosen_release(catalog)} and gave "
                "the reference's values on the simulator. Other sizes need their own check.",
            ),
            small(f"In a terminal: `lnnkb explain {note_page(note).rstrip('/')}`"),
            boost=0.5,
        )


def _members(catalog: Catalog, note: Confusable) -> str:
    rows = (
        (catalog.operator_link(it.name), text(it.computes), inline_by_release(catalog, partial(_support, it.name)))
        for it in note.members
    )
    return styled("members", table(("Name", "Computes", f"In Thinker {chosen_release(catalog)}"), rows))


def _support(name: str, catalog: Catalog) -> str:
    if not (operator := catalog.matrix.op_types.get(name)):
        return small("not an operator type")
    places: dict[tuple[str, str], list[str]] = {}
    for platform in catalog.running:
        for claim in catalog.claims(operator, platform)[:1]:
            places.setdefault((str(claim.path), reach(claim, catalog.target(platform))), []).append(platform)
    return lines(
        *(
            lines(path_label(path), small(proven + f" on {', '.join(names)}" * (len(places) > 1)))
            for (path, proven), names in places.items()
        )
    )


def _example(note: Confusable) -> str:
    values = example_values(note)
    given = [f"{name} = {describe_array(values[name])}" for name in shown_values(note)]
    results = [
        f"{describe_calls(member.example)}\n  → {describe_value(compute(member.example, values))}"
        for member in note.members
        if member.example
    ]
    return blocks(fenced("\n".join(given)), fenced("\n".join(results))) if results else ""
