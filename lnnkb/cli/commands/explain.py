from __future__ import annotations

from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lnnkb.cli.options import format_option, matrix_option, platform_option, toolchain_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.costs.budget import RULES as BUDGETS
from lnnkb.engine.references import NOTES, note_page
from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTINGS
from lnnkb.engine.sightings import sentence
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain
from lnnkb.render.exports import export_facts
from lnnkb.render.rules import render_rules, rule_facts

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition


@click.command("explain")
@click.argument("rule")
@platform_option
@toolchain_option
@matrix_option
@format_option(("text", "json"))
def command(
    rule: str, platform: str | None, toolchain: str | None, matrix_folder: Path | None, output_format: str
) -> None:
    """Show a rule, such as Conv2dInt/kernel, with its evidence; or every rule of an operator.

    RULE may also be a note on operators that look alike, such as confusables/max.
    """
    settings = Settings(Matrix(matrix_folder), platform, toolchain)
    targets = [settings.target(name) for name in settings.matrix.platforms if settings.platform in (None, name)]
    if rule.startswith(NOTES):
        _explain_note(settings, rule, targets, output_format)
        return
    if rule.startswith(SIGHTINGS):
        _explain_sighting(settings.matrix, rule, output_format)
        return
    if rule.startswith(BUDGETS):
        raise UsageError(f"{rule} is no recorded rule, but a budget of yours or your part's; see `lnnkb check --help`")
    if (entries := export_facts(settings.matrix, rule, targets)) is None:
        entries = [entry for variant in _find(settings.matrix, rule) for entry in rule_facts(variant, targets)]
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, "toolchain": settings.release, "rules": entries})
    else:
        where = f"{f'on {settings.platform} ' if settings.platform else ''}with Thinker {settings.release}"
        emit(f"{render_rules(entries)}\n\nAs recorded {where}." if entries else f"This rule does not apply {where}.")


def _explain_note(settings: Settings, asked: str, targets: list[Target], output_format: str) -> None:
    from lnnkb.render.notes import note_facts, render_note

    notes = {note_page(note).rstrip("/"): note for note in settings.matrix.confusables}
    if asked.rstrip("/") not in notes:
        raise UsageError(f"there is no note {asked!r}; the notes are {', '.join(notes)}")
    facts = note_facts(notes[asked.rstrip("/")], targets)
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, "toolchain": settings.release, "note": facts})
    else:
        emit(f"{render_note(facts)}\n\nAs recorded with Thinker {settings.release}.")


def _explain_sighting(matrix: Matrix, asked: str, output_format: str) -> None:
    known = {SIGHTINGS + sighting.sighting: sighting for sighting in matrix.sightings}
    if not (sighting := known.get(asked)):
        raise UsageError(f"there is no report {asked!r}; the reports are {', '.join(known) or 'none'}")
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, "sighting": vars(sighting)})
    else:
        emit(
            "\n".join(plain(line.strip()) for line in (sentence(sighting), sighting.self_test, sighting.advice) if line)
        )


def _find(matrix: Matrix, asked: str) -> list[Claim | Condition]:
    name, _, rule_id = asked.strip().partition("/")
    records = {key.lower(): record for key, record in (matrix.operators | matrix.op_types).items()}
    record = records.get(name.lower())
    rules: list[Claim | Condition] = [*record.claims, *record.conditions] if record else []
    if found := [rule for rule in rules if rule_id.lower() in ("", rule.id)]:
        return found
    known = {rule.rule for it in matrix.operators.values() for group in (it.claims, it.conditions) for rule in group}
    close = get_close_matches(asked, sorted(known), n=3)
    raise UsageError(f"there is no rule {asked!r}" + (f"; did you mean {', '.join(close)}?" if close else ""))
