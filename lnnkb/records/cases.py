"""Spelling out a rule's history: from one rule with `cases` to forms whose scopes and guards do not overlap."""

import ast
from collections.abc import Iterator, Sequence
from typing import TypeVar

from lnnkb.records.expression.syntax import parse
from lnnkb.records.models.base import Changing
from lnnkb.records.models.operator import Condition

R = TypeVar("R", bound=Changing)
SCOPE_KEYS = frozenset({"platforms", "since", "thinker", "linger", "when"})
_SUBJECTS = ("tensor", "attribute", "requires", "holds")
_OF_SUBJECT = {
    *(*_SUBJECTS, "shows", "dtype", "rank", "layout", "constant"),
    *("required", "one_of", "min", "max", "length", "power_of_two"),
}
_PAIRS = ((ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.In, ast.NotIn), (ast.Is, ast.IsNot))
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}
_Form = tuple[tuple[int, ...], str]
"""The cases that make a form, by their place in the list, and its guard."""


def changed(rule: R, change: Changing, without: frozenset[str] = frozenset()) -> R:
    """The rule with the fields that `change` states; within `probes`, key by key."""
    fields = {name: getattr(change, name) for name in change.stated - without - {"cases"}}
    if probes := fields.get("probes"):
        fields["probes"] = vars(rule)["probes"].replaced(**{name: getattr(probes, name) for name in probes.stated})
    if "advice" in fields and isinstance(rule, Condition):
        fields.setdefault("channel_count_after", "")
    if any(fields.get(name) and not getattr(rule, name, True) for name in _SUBJECTS):
        # What was said of the former subject says nothing of the new one.
        bare = rule.replaced(**{name: getattr(Condition, name) for name in _OF_SUBJECT})
        bare.stated.difference_update(_OF_SUBJECT)
        return bare.replaced(**fields)
    return rule.replaced(**fields)


def forms(rule: R, cases: Sequence[Changing]) -> Iterator[R]:
    """The scopes of the rule and of its cases must have been spelled out."""
    places: dict[_Form, dict[str, list[str]]] = {}
    found: dict[tuple[int, ...], list[_Form]] = {}
    for platform in rule.platforms:
        for release in rule.releases:
            here = tuple(n for n, case in enumerate(cases) if platform in case.platforms and release in case.releases)
            if here not in found:
                found[here] = list(_by_guard(rule.when, {number: cases[number].when for number in here}))
            for form in found[here]:
                places.setdefault(form, {}).setdefault(platform, []).append(release)
    for (numbers, guard), releases_on in places.items():
        result = rule
        for number in numbers:
            result = changed(result, cases[number], without=SCOPE_KEYS)
        at = cases[numbers[-1]].at if numbers else rule.at
        for releases in dict.fromkeys(map(tuple, releases_on.values())) if not result.lifted else ():
            platforms = [name for name, its in releases_on.items() if tuple(its) == releases]
            yield result.replaced(platforms=platforms, releases=[*releases], when=guard, at=at)


def _by_guard(common: str, written: dict[int, str]) -> Iterator[_Form]:
    """One form for the nodes that no guard picks, and one for each guard. A node that several pick goes to the last."""
    guards = {number: text and ast.unparse(parse(text)) for number, text in written.items()}
    last_first = list(dict.fromkeys(filter(None, reversed(guards.values()))))
    for own in ("", *reversed(last_first)):
        beaten_by = last_first[: last_first.index(own)] if own else last_first
        parts = list(dict.fromkeys(filter(None, (common, own, *map(_negation, beaten_by)))))
        if not any(_negation(part) in parts for part in parts):
            yield tuple(number for number, guard in guards.items() if guard in ("", own)), _conjunction(parts)


def _negation(text: str) -> str:
    match tree := parse(text):
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return ast.unparse(operand)
        case ast.Compare(left=left, ops=[comparison], comparators=right):
            return ast.unparse(ast.Compare(left, [_OPPOSITES[type(comparison)]()], right))
    return ast.unparse(ast.UnaryOp(ast.Not(), tree))


def _conjunction(parts: list[str]) -> str:
    return ast.unparse(ast.BoolOp(ast.And(), [parse(part) for part in parts])) if len(parts) > 1 else "".join(parts)
