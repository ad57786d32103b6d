"""A YAML document as a small tree in which each comment belongs to an entry, and so moves with it.

ruamel's round-trip mode hangs a comment on whatever precedes it, so sorting keys there parts comments from their keys.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from ruamel.yaml import YAML, events

from lnnkb.errors import RecordError

SCHEMA_LINE = re.compile(r"#\s*yaml-language-server:\s*\$schema=(\S+)")


@dataclass(eq=False)
class YamlValue:
    kind: Literal["scalar", "list", "mapping"]
    text: str = ""
    bare: bool = False
    """A scalar written without quotes, which may therefore be a number, a truth value or null."""
    anchor: str = ""
    entries: list[Entry] = field(default_factory=list)


@dataclass(eq=False)
class Entry:
    key: YamlValue | None
    """None for the item of a list."""
    value: YamlValue
    above: list[str] = field(default_factory=list)
    beside: str = ""


@dataclass
class YamlDocument:
    head: list[str]
    root: YamlValue
    foot: list[str]


def read_document(text: str) -> YamlDocument:
    reader = _TreeReader(text)
    document = YamlDocument([], reader.root, [])
    starts = [start for start, _ in reader.entries]
    for position, comment in reader.comments():
        following = bisect_left(starts, position)
        line_start = text.rfind("\n", 0, position) + 1
        if following == 0:
            document.head.append(comment)
        elif text[line_start:position].strip(" \t-"):
            # Of the entries that begin on the line, the outermost; but an item's first key rather than the item.
            on_line = [entry for _, entry in reader.entries[bisect_left(starts, line_start) : following]]
            entry = next((it for it in on_line if it not in reader.block_items), reader.entries[following - 1][1])
            entry.above += [entry.beside] if entry.beside else []
            entry.beside = comment
        elif following < len(starts):
            reader.entries[following][1].above.append(comment)
        else:
            document.foot.append(comment)
    return document


def comments_of(text: str) -> list[str]:
    return [comment for _, comment in _TreeReader(text).comments()]


class _TreeReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.entries: list[tuple[int, Entry]] = []
        """With the position at which each begins, in the order of the text."""
        self.block_items: set[Entry] = set()
        self._scalar_spans: list[tuple[int, int]] = []
        self._anchors: dict[str, YamlValue] = {}
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self.root = self._value(next(event for event in self._events if isinstance(event, events.NodeEvent)))

    def comments(self) -> Iterator[tuple[int, str]]:
        """Outside the scalars, every `#` begins a comment."""
        position = 0
        for start, end in (*self._scalar_spans, (len(self.text), 0)):
            for match in re.compile("#.*").finditer(self.text, position, start):
                yield match.start(), match[0].rstrip()
            position = end

    def _value(self, event: Any) -> YamlValue:
        if isinstance(event, events.AliasEvent):
            return self._anchors[event.anchor]
        if event.tag:
            raise RecordError(f"line {event.start_mark.line + 1} has a tag; write the value without it")
        if isinstance(event, events.ScalarEvent):
            value = YamlValue("scalar", event.value, bare=not event.style)
            start, end = event.start_mark.index, event.end_mark.index
            if event.style in ("|", ">"):  # its first line may hold a comment
                start = self.text.find("\n", start, end) % (end + 1)
            self._scalar_spans.append((start, end))
        else:
            value = YamlValue("mapping" if isinstance(event, events.MappingStartEvent) else "list")
            while not isinstance(first := next(self._events), events.CollectionEndEvent):
                value.entries.append(self._entry(first, keyed=value.kind == "mapping"))
        if event.anchor:
            # A name may be defined anew further down; once keys have moved, that would change what it refers to.
            value.anchor = event.anchor + (f"-{len(self.entries)}" if event.anchor in self._anchors else "")
            self._anchors[event.anchor] = value
        return value

    def _entry(self, first: Any, *, keyed: bool) -> Entry:
        entry = Entry(None, YamlValue("scalar"))
        self.entries.append((first.start_mark.index, entry))
        if keyed:
            entry.key, first = self._value(first), next(self._events)
            if entry.key.kind != "scalar" or entry.key.anchor:
                raise RecordError(f"line {first.start_mark.line + 1} has a key that is not plain text")
        elif isinstance(first, events.CollectionStartEvent) and not first.flow_style:
            self.block_items.add(entry)
        entry.value = self._value(first)
        return entry
