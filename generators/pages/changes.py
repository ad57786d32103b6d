"""What changes from each release of Thinker to the next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from generators.catalog import Catalog, answer_label
from generators.markup import bullets, callout, code, heading, link, page, section, table, text
from lnnkb.inspection import FATES

_Places = dict[tuple[str, ...], list[str]]
"""The platforms on which each row holds."""


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    steps = [(catalog.at(old), catalog.at(new)) for old, new in pairwise(catalog.releases)]
    yield page(
        "matrix/changes.md",
        heading(1, "What changes between releases"),
        "Support moves both ways. Each release is compared with the one before it, first by the ordinary uses of "
        f"PyTorch's layers, then rule by rule. See also {link('how each is known', 'reference/releases.md')}.",
        *(_step(old, new) for old, new in reversed(steps)),
        boost=0.3,
    )


def _step(old: Catalog, new: Catalog) -> str:
    measured = new.release in new.matrix.measured_releases
    rules = _rules(old, new)
    return section(
        2,
        f"Thinker {new.release}",
        text(new.matrix.releases[new.release].note),
        table(("Call", "On", old.release, new.release), _rows(_uses(old, new))) if measured else "",
        *(
            callout("evidence", f"{title} ({len(found)})", bullets(found), folded=True)
            for title, found in rules.items()
        ),
        f"In a terminal: {code(f'lnnkb diff {old.release} {new.release}')}",
        anchor=f"thinker-{new.release}",
    )


def _rows(places: _Places) -> Iterable[tuple[str, ...]]:
    return ((first, ", ".join(platforms), *rest) for (first, *rest), platforms in places.items())


def _uses(old: Catalog, new: Catalog) -> _Places:
    places: _Places = defaultdict(list)
    for name in (layer.names[0] for family in new.matrix.layers for layer in family.layers):
        for platform in new.running:
            was, now = old.answer(name, platform), new.answer(name, platform)
            moved = [pair for pair in zip(was.uses, now.uses, strict=True) if pair[0].fate != pair[1].fate]
            for pair in moved:
                fates = (f'<span class="fate {use.fate}">{FATES[use.fate]}</span>' for use in pair)
                row = (link(code(pair[1].call), new.layer_file(name)), *fates)
                places[row].append(platform)
            if not moved and was.answer != now.answer:
                places[new.layer_link(name), answer_label(was), answer_label(now)].append(platform)
    return places


def _rules(old: Catalog, new: Catalog) -> dict[str, list[str]]:
    places: _Places = defaultdict(list)
    for platform in new.running:
        were, are = _statements(old, platform), _statements(new, platform)
        for rule in {**were, **are}:
            if were.get(rule) != are.get(rule):
                kind = "Changed" if rule in were and rule in are else "New" if rule in are else "Ended"
                places[kind, rule, are.get(rule) or were[rule]].append(platform)
    found: dict[str, list[str]] = {"Ended": [], "Changed": [], "New": []}
    for (kind, rule, sentence), platforms in places.items():
        found[kind].append(f"{new.rule_link(rule)} on {', '.join(platforms)}: {text(sentence)}")
    return found


def _statements(catalog: Catalog, platform: str) -> dict[str, str]:
    target, found = catalog.target(platform), defaultdict(list)
    for operator in catalog.matrix.operators.values():
        for claim in filter(target.covers, operator.claims):
            found[claim.rule].append(f"{claim.path}. {target.wording.fill(claim.says)}")
        for condition in filter(target.covers, operator.conditions):
            where = f"{condition.where.capitalize()}: " * bool(condition.where)
            found[condition.rule].append(where + target.wording.fill(condition.says))
    return {rule: " ".join(sorted(set(sentences))) for rule, sentences in found.items()}
