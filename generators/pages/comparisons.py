"""The pages that compare two releases or two chips, and their data. docs/assets/compare.js shows what differs."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from generators.catalog import Catalog
from generators.forms import chips, choice
from generators.markup import address, bullets, code, heading, link, page, section
from generators.releases import chosen_release
from lnnkb.inspection import spellings

TRANSLATED = True
RELEASES, CHIPS = "matrix/changes.md", "matrix/chips.md"


class _Row(NamedTuple):
    kind: str
    owner: str
    """A layer's name, or a rule's id."""
    address: str
    label: str = ""
    shapes: str = ""


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    say, matrix = catalog.say, catalog.matrix
    method = say(
        "The calls are each layer's ordinary uses and some larger ones, as `lnnkb query` judges them under the default "
        "options. Memory is the shared memory of the call between two small layers. Your own model can differ, so "
        "{check}.",
        check=link(say("check it too"), "check.md"),
    )
    yield page(
        RELEASES,
        heading(1, say("Should I upgrade?")),
        say("Support moves both ways. Choose two releases of Thinker and your chip to see the net effect."),
        _form(
            catalog,
            "releases",
            choice("from", say("From"), catalog.releases),
            choice("to", say("To"), catalog.releases),
            choice("chip", say("Chip"), chips(catalog)),
        ),
        method,
        section(
            2,
            say("Notes on the releases"),
            bullets(f"**{name}:** {catalog.told(note)}" for name, note in _notes(catalog).items()),
            say(
                "See also {known}. In a terminal, {command} compares two releases.",
                known=link(say("how each release is known"), "reference/releases.md"),
                command=code("lnnkb diff FROM TO"),
            ),
            anchor="notes",
        ),
        hide=("toc",),
    )
    yield page(
        CHIPS,
        heading(1, say("Which chip?")),
        say("Choose two chips to see what differs with Thinker {release}.", release=chosen_release(catalog)),
        _form(
            catalog, "chips", choice("a", say("Chip"), chips(catalog)), choice("b", say("Other chip"), chips(catalog))
        ),
        method,
        say("{parts} of one series differ in PSRAM.", parts=link(say("Parts"), "platforms/parts.md")),
        hide=("toc",),
    )
    facts = {
        f"{release}/{platform}": dict(_facts(catalog.at(release), platform))
        for release in catalog.releases
        for platform in catalog.running
    }
    rows = list(dict.fromkeys(row for found in facts.values() for row in found))
    values: dict[Any, int] = {None: 0}
    targets = {key: [values.setdefault(found.get(row), len(values)) for row in rows] for key, found in facts.items()}
    data = {"rows": rows, "values": [*values], "targets": targets, "measured": [*matrix.measured_releases]}
    yield "matrix/compared.json", json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _notes(catalog: Catalog) -> dict[str, str]:
    return {name: note for name in reversed(catalog.releases) if (note := catalog.matrix.releases[name].note)}


def _form(catalog: Catalog, compared: str, *fields: str) -> str:
    form = f'<form class="fields" data-compares="{compared}" hidden>{"".join(fields)}</form>'
    without = catalog.say("This comparison needs JavaScript.")
    return f'{form}\n\n<div class="comparison chips" aria-live="polite"><noscript>{without}</noscript></div>'


def _facts(catalog: Catalog, platform: str) -> Iterator[tuple[_Row, Any]]:
    """A call has its outcome, and the others have their phrases."""
    translated, answers = catalog.translated, catalog.answers(platform)
    record = catalog.target(platform).platform
    for label, size in (("Shared memory, bytes", record.share_mem_bytes), ("PSRAM, bytes", record.psram_bytes)):
        yield _Row("memory", "", "", translated(label)), (f"{size:,}",)
    for name, *_ in catalog.spelling_groups:
        place = address(catalog.layer_file(name))
        for (owner, call, shapes), outcome in answers.calls.items():
            if owner == name:
                row = _Row("call", name, place, call, ";".join(",".join(map(str, dims)) for dims in shapes))
                yield row, outcome._replace(words=translated(outcome.words), cause=translated(outcome.cause))
        layer, report = spellings(catalog.matrix)[name].layer, answers.reports[name]
        if name == layer.names[0] and report.answer != "no":
            for parameter in dict.fromkeys(limit.of for limit in layer.limits):
                phrases = (translated(limit.says) for limit in report.limits if limit.of == parameter)
                yield _Row("limit", name, place, parameter), tuple(dict.fromkeys(phrases))
    for rule, sentences in _statements(catalog, platform).items():
        yield _Row("rule", rule, address(catalog.rule_target(rule))), tuple(sorted(set(map(translated, sentences))))


def _statements(catalog: Catalog, platform: str) -> dict[str, list[str]]:
    target, found = catalog.target(platform), defaultdict(list)
    for operator in catalog.matrix.operators.values():
        for claim in filter(target.covers, operator.claims):
            found[claim.rule].append(f"{claim.path}. {target.wording.fill(claim.says)}".strip())
        for condition in filter(target.covers, operator.conditions):
            where = f"{condition.where[:1].upper()}{condition.where[1:]}: " * bool(condition.where)
            found[condition.rule].append(where + target.wording.fill(condition.says))
    return found
