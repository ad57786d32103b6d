"""Comparing the claims, conditions and proofs of one operator on one platform."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

from lnnkb.records.models.operator import Claim, Condition, Proof, Rule
from lnnkb.records.terms import evidence_key
from lnnkb.review.definitions import Definitions, normal
from lnnkb.review.diff.change import Change, FieldChange, Kind
from lnnkb.review.diff.fields import edits, in_scope, is_wording, view
from lnnkb.review.logic import Statement, impossible

_LIMIT_FIELDS = (
    *("tensor", "dtype", "rank", "layout", "constant", "requires", "holds", "test", "shows", "path"),
    *("attribute", "required", "one_of", "min", "max", "length", "power_of_two"),
)
_MEASURING = ("probes", "probe", "refusal")


@dataclass
class Variant:
    """A rule as it reads on one platform and release."""

    rule: Rule
    on: Definitions

    @cached_property
    def guard(self) -> str:
        return normal(self.rule.when)

    @property
    def test(self) -> str:
        return self.rule.test if isinstance(self.rule, Condition) else ""

    @property
    def level(self) -> str:
        return self.rule.evidence.get(evidence_key(self.on.release, self.on.platform), "none")

    @property
    def limit(self) -> str:
        rule = self.rule
        return _limit(rule) if isinstance(rule, Condition) else rule.path if isinstance(rule, Claim) else "proof"

    @cached_property
    def reads(self) -> dict[str, Any]:
        return self.on.read_by(self.rule.when, self.test)

    def fields(self, other: Variant) -> dict[str, Any]:
        """With the limits and `let` names that both read; one that only one reads shows in the expression."""
        fields = view(self.rule, self.on.platform, self.on.release, _LIMIT_FIELDS)
        return {"": self.limit, **fields, **{name: it for name, it in self.reads.items() if name in other.reads}}

    def broken(self) -> list[Statement]:
        return [Statement(self.rule.when, self.on), Statement(self.test, self.on, False)]

    def met(self) -> Statement:
        return Statement(f"not ({self.guard or True}) or ({self.test})", self.on)


def variants(on: Definitions | None) -> dict[str, list[Variant]]:
    found: dict[str, list[Variant]] = {}
    for rule in on.operator.rules if on else ():
        if on and in_scope(rule, on.platform, on.release):
            found.setdefault(rule.rule, []).append(Variant(rule, on))
    return found


def rule_changes(old: Definitions | None, new: Definitions | None, *, evidence: bool) -> Iterator[Change]:
    """Without `evidence`, only what a user can pack counts: not wording, probes, proofs or levels."""
    before, after = variants(old), variants(new)
    for rule in {**before, **after}:
        were, are = before.get(rule, []), after.get(rule, [])
        if evidence or not isinstance((were or are)[0].rule, Proof):
            for pair in _paired(were, are):
                change = _compare(*pair, were, are)
                if change and (evidence or change.kind not in ("evidence", "probes", "reworded")):
                    yield change
    orders = [
        [rule for rule, found in side.items() if isinstance(found[0].rule, Claim) and rule in before and rule in after]
        for side in (before, after)
    ]
    if new and orders[0] != orders[1]:
        old_order, new_order = (", ".join(rule.partition("/")[2] for rule in order) for order in orders)
        yield Change(new.operator.operator, "changed", (FieldChange("order of claims", old_order, new_order),))


def _paired(were: list[Variant], are: list[Variant]) -> Iterator[tuple[Variant | None, Variant | None]]:
    """Variants with the same guard are the same variant; the rest are paired in order."""
    were, unmatched = list(were), []
    for new in are:
        if old := next((it for it in were if it.guard == new.guard), None):
            were.remove(old)
            yield old, new
        else:
            unmatched.append(new)
    yield from zip_longest(were, unmatched)


def _compare(old: Variant | None, new: Variant | None, were: list[Variant], are: list[Variant]) -> Change | None:
    latest = new or old
    assert latest
    where = (latest.rule.where if isinstance(latest.rule, Condition) else "") or (
        f"when {latest.guard}" if latest.guard else ""
    )
    change = Change(latest.rule.rule, "changed")
    change.old_evidence, change.new_evidence = (side.level if side and new else None for side in (old, new))
    if not (old and new):
        change.kind, change.where = "added" if new else "removed", where
        change.edits = (FieldChange("", *(side.limit if side else None for side in (old, new))),)
        return change
    change.where = where if old.guard == new.guard and len(are) > 1 else ""
    found = list(edits(old.fields(new), new.fields(old)))
    wording = [edit for edit in found if is_wording(edit) and not edit.what.startswith(_MEASURING)]
    measuring = [edit for edit in found if edit.what.partition(".")[0] in _MEASURING]
    if meaning := [edit for edit in found if edit not in (*wording, *measuring) and edit.what != "alternative"]:
        change.kind = _direction(old, new, were, are, meaning)
        change.edits = tuple(
            _trimmed(edit) if not edit.what and not _is_expression(old, new) else edit for edit in meaning
        )
    elif found:
        change.kind, change.edits = "probes" if measuring else "reworded", tuple(found)
    elif old.level != new.level:
        change.kind = "evidence"
    else:
        return None
    return change


def _is_expression(*variants: Variant) -> bool:
    return any(isinstance(it.rule, Condition) and (it.rule.holds or it.rule.requires) for it in variants)


def _trimmed(edit: FieldChange) -> FieldChange:
    """Only the parts of a structured limit that differ."""
    old, new = (re.split(": |, ", text or "") for text in (edit.old, edit.new))
    return FieldChange(
        "", *(", ".join(it for it in side if it not in other) or "any" for side, other in ((old, new), (new, old)))
    )


def _direction(old: Variant, new: Variant, were: list[Variant], are: list[Variant], found: list[FieldChange]) -> Kind:
    """`widened` and `narrowed` are proved: every node that met the one form meets the other."""
    if any(edit.what in ("stage", "graph", "before", "violation") for edit in found):
        return "changed"
    if old.test and new.test:
        # Under another guard a node may pass from one variant to the next, so then all of them count together.
        were, are = ([old], [new]) if old.guard == new.guard else (were, are)
        wider = all(impossible(*it.broken(), *(other.met() for other in were)) for it in are)
        narrower = all(impossible(*it.broken(), *(other.met() for other in are)) for it in were)
    elif old.limit != new.limit:
        wider, narrower = (side.limit == "definition-only" for side in (old, new))
    else:
        guards = [[Statement(side.rule.when, side.on, fits) for fits in (True, False)] for side in (old, new)]
        wider, narrower = impossible(guards[0][0], guards[1][1]), impossible(guards[1][0], guards[0][1])
        if new.limit == "definition-only":
            wider, narrower = narrower, wider
    return "changed" if wider == narrower else "widened" if wider else "narrowed"


def _limit(condition: Condition) -> str:
    """What a condition allows, in short: `1..5`, `int8 or int16, rank 4`."""
    if condition.holds or condition.requires:
        return normal(condition.holds) or f"has {', '.join(sorted(condition.requires))}"
    ranks = [condition.rank] if isinstance(condition.rank, int) else condition.rank
    bounds = ["" if bound is None else str(bound) for bound in (condition.min, condition.max)]
    parts = (
        "..".join(bounds) if any(bounds) else "",
        " or ".join(map(str, sorted(condition.one_of, key=lambda it: (isinstance(it, str), it)))),
        "a power of two" if condition.power_of_two else "",
        f"{condition.length} values" if condition.length else "",
        "required" if condition.required else "",
        " or ".join(sorted(condition.dtype)),
        f"rank {' or '.join(map(str, sorted(ranks)))}" if ranks else "",
        condition.layout,
        {None: "", True: "constant", False: "not constant"}[condition.constant],
    )
    return f"{condition.tensor or condition.attribute}: {', '.join(filter(None, parts))}"
