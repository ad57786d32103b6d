"""Making a document tree say other data, while it keeps its comments and all that has not changed."""

import json
from collections.abc import Iterator
from typing import Any

from lnnkb.records.yaml_data import scalar_value
from lnnkb.review.yaml_tree import Entry, YamlValue


def saying(value: YamlValue, data: Any) -> YamlValue:
    """This also spells out merge keys, which hide what a rule says. A comment that loses its entry moves to the top."""
    if _data(value) == data:
        return value
    if value.kind == "mapping" and isinstance(data, dict):
        own = {_data(entry.key): entry for entry in value.entries if entry.key}
        entries = [own.get(key) or Entry(_built(key), _built(item)) for key, item in data.items()]
        pairs = zip(entries, data.values(), strict=True)
    elif value.kind == "list" and isinstance(data, list) and len(data) == len(value.entries):
        pairs = zip(value.entries, data, strict=True)
    else:
        return _with_comments_of(value, _built(data, [entry for entry in value.entries if not entry.key]))
    entries = [Entry(entry.key, saying(entry.value, item), entry.above, entry.beside) for entry, item in pairs]
    return _with_comments_of(value, YamlValue(value.kind, entries=entries))


def _data(value: YamlValue) -> Any:
    if value.kind == "scalar":
        return scalar_value(value.text) if value.bare else value.text
    if value.kind == "list":
        return [_data(entry.value) for entry in value.entries]
    return {_data(entry.key): _data(entry.value) for entry in value.entries if entry.key}


def _built(data: Any, spare: list[Entry] | None = None) -> YamlValue:
    """An item of a list is taken from `spare` if it is there."""
    if isinstance(data, dict):
        return YamlValue("mapping", entries=[Entry(_built(key), _built(item, spare)) for key, item in data.items()])
    if isinstance(data, list):
        found = ((item, next((entry for entry in spare or () if _data(entry.value) == item), None)) for item in data)
        return YamlValue("list", entries=[entry or Entry(None, _built(item)) for item, entry in found])
    return YamlValue("scalar", data) if isinstance(data, str) else YamlValue("scalar", json.dumps(data), bare=True)


def _with_comments_of(old: YamlValue, new: YamlValue) -> YamlValue:
    kept = set(_comments(new))
    if new.entries and (lost := [comment for comment in _comments(old) if comment not in kept]):
        new.entries[0].above = [*lost, *new.entries[0].above]
    return new


def _comments(value: YamlValue) -> Iterator[str]:
    for entry in value.entries:
        yield from (*entry.above, *filter(None, [entry.beside]))
        if not (entry.key and entry.key.text == "<<"):  # those stay with the mapping that is merged in
            yield from _comments(entry.value)
