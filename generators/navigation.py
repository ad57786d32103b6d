"""Expanding the patterns of docs/nav.yml into the navigation that MkDocs reads."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ruamel.yaml import YAML

from lnnkb import UsageError

Entry = str | dict[str, "str | list[Entry]"]


def navigation(outline: Path, pages: Sequence[str]) -> list[Entry]:
    """A pattern stands for the pages that match it and are not listed otherwise."""
    entries: list[Entry] = YAML(typ="safe").load(outline)
    named = [name for name in listed(entries) if "*" not in name]
    if missing := [name for name in named if name not in pages]:
        raise UsageError(f"{outline} lists {missing[0]}, which is neither written nor generated")
    remaining = [name for name in pages if name not in named]

    def expand(level: list[Entry]) -> Iterator[Entry]:
        for entry in level:
            if isinstance(entry, dict):
                yield {title: list(expand(it)) if isinstance(it, list) else it for title, it in entry.items()}
            elif "*" not in entry:
                yield entry
            else:
                for name in [name for name in remaining if fnmatchcase(name, entry)]:
                    remaining.remove(name)
                    yield name

    return list(expand(entries))


def listed(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        for value in entry.values() if isinstance(entry, dict) else [entry]:
            yield from listed(value) if isinstance(value, list) else [value]


def navigation_yaml(entries: list[Entry]) -> str:
    return json.dumps({"nav": entries}, indent=1) + "\n"
