"""Comparing records field by field, so that a field added to the format is never overlooked."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from lnnkb.records.models.base import Case, Changing, Record, Scope
from lnnkb.records.models.operator import Rule
from lnnkb.records.models.rewrite import Rewrite
from lnnkb.records.part import Part
from lnnkb.review.definitions import normal
from lnnkb.review.diff.change import FieldChange

WORDING = frozenset(
    {
        "summary",
        "says",
        "effect",
        "advice",
        "means",
        "note",
        "where",
        "pattern",
        "because",
        "sources",
        "origin",
        "title",
    }
)
_BOOKKEEPING = ("file", "at", "rule", "use", "evidence", "refusals", "packers")
_LONG_LIST = 8
"""Of a longer list, only the items that differ are shown."""
_SCOPE = ("platforms", "releases", "thinker")
_EXPRESSIONS = ("when", "value", "holds", "test", "affects")


def view(value: Any, platform: str, release: str, without: Collection[str] = ()) -> Any:
    """Plain data, with only what is in scope, and without the differences that mere formatting makes."""
    if isinstance(value, Part):
        fields = dict(vars(value))
        hidden = {*without, *(_BOOKKEEPING if isinstance(value, Record | Changing) else ())}
        hidden.update(_SCOPE if isinstance(value, Scope) else ())
        if isinstance(value, Rule):
            fields["refusal"] = value.refusals.get(release, value.refusal)
        if isinstance(value, Rewrite):
            fields["function"] = fields.pop("functions").get(release)
        return {
            key: normal(item) if key in _EXPRESSIONS and isinstance(item, str) else view(item, platform, release)
            for key, item in fields.items()
            if key not in hidden
        }
    if isinstance(value, dict):
        return {str(key): view(item, platform, release) for key, item in value.items()}
    if isinstance(value, list):
        items = [item for item in value if in_scope(item, platform, release)]
        if items and all(isinstance(item, Case) for item in items):
            last = next((index for index, case in enumerate(items) if not case.when), len(items))
            return ", else ".join(map(_case, items[: last + 1]))
        return [view(item, platform, release) for item in items]
    return " ".join(value.split()) if isinstance(value, str) else value


def _case(case: Case) -> str:
    return normal(case.value) + (f" when {normal(case.when)}" if case.when else "")


def in_scope(part: Any, platform: str, release: str) -> bool:
    return not isinstance(part, Scope) or (release in part.releases and platform in part.platforms)


def edits(old: Any, new: Any, path: str = "") -> Iterator[FieldChange]:
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list):
        were, are = _by_identity(old), _by_identity(new)
        if were is not None and are is not None:
            yield from edits([key for key in were if key in are], [key for key in are if key in were], f"{path} order")
            old, new = were, are
        elif len(old) == len(new) and all(isinstance(item, dict) for item in (*old, *new)):
            old, new = ({str(index): item for index, item in enumerate(side)} for side in (old, new))
        elif max(len(old), len(new)) > _LONG_LIST and (left := _less(old, new), came := _less(new, old)) != ([], []):
            old, new = ([*side, "…"] for side in (left, came))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            at = f"{path}.{key}".lstrip(".")
            if key in old and key in new:
                yield from edits(old[key], new[key], at)
            else:
                yield FieldChange(at, *(_text(side[key]) or "none" if key in side else None for side in (old, new)))
    else:
        yield FieldChange(path, _text(old), _text(new))


def _less(items: list[Any], others: list[Any]) -> list[Any]:
    return [item for item in items if item not in others]


def is_wording(edit: FieldChange) -> bool:
    return not WORDING.isdisjoint(edit.what.split("."))


def _by_identity(items: list[Any]) -> dict[str, Any] | None:
    for key in ("id", "version", "name"):
        names = [item.get(key) if isinstance(item, dict) else None for item in items]
        if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
            return dict(zip(map(str, names), items, strict=True))
    return None


def _text(value: Any) -> str | None:
    if isinstance(value, dict):
        parts = (f"{key}: {text}" for key, item in value.items() if (text := _text(item)) is not None)
        return f"{{{', '.join(parts)}}}"
    if isinstance(value, list):
        return f"[{', '.join(_text(item) or 'none' for item in value)}]" if value else None
    return None if value in (None, "") else value if isinstance(value, str) else json.dumps(value)
