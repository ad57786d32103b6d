"""Plain data from the YAML parser's events, in one pass.

Building the values here, not through the loader, lets the limits stop a hostile file before it takes memory, and
takes a third of the time, which is most of the first run after a record edit.
"""

import re
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

MAX_DEPTH = 32
MAX_VALUES = 100_000
"""Counted with aliases expanded."""

# YAML 1.2's core schema.
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"([-+]?[0-9][0-9_]{0,40})|(0x[0-9a-fA-F]{1,32})|[-+]?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?"
)
_NO_KEY = object()


class YamlFault(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    value: Any
    anchor: str | None
    counted_before: int
    key: Any = _NO_KEY


def parse_yaml(text: str) -> Any:
    """Raises YamlFault."""
    try:
        try:
            return _build(text, pure=False)
        except YAMLError:
            # The C parser is many times faster, but refuses some YAML 1.2, such as `[x, bias?]`.
            return _build(text, pure=True)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        cause = " ".join(str(getattr(error, "problem", None) or error).split())[:200]
        if "\t" in "".join(text.split("\n")[line - 1 : line]):
            cause = "this line has a tab; YAML is indented with spaces"
        for number, near in list(enumerate(text.split("\n"), 1))[max(line - 2, 0) : line]:
            if re.match(r"[\s-]*\w+(:[\xa0\u3000]|\uff1a)", near):
                cause, line = "a key ends in a plain colon and a plain space, not in look-alikes of them", number
        raise YamlFault(f"not valid YAML: {cause}", line) from None


def scalar_value(text: str) -> Any:
    """What a text without quotes stands for."""
    if text in _WORDS:
        return _WORDS[text]
    if number := _NUMBER.fullmatch(text):
        return int(text.replace("_", "")) if number[1] else int(text, 16) if number[2] else float(text)
    return text


def _build(text: str, *, pure: bool) -> Any:
    documents: list[Any] = []
    stack = [_Open(documents, None, 0)]
    anchors: dict[str, tuple[Any, int]] = {}
    count = 0
    for event in YAML(typ="safe", pure=pure).parse(text):
        kind, line, size = type(event), event.start_mark.line + 1, 1
        if kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
            closed = stack.pop()
            value, anchor, size = _merged(closed.value, line), closed.anchor, count - closed.counted_before
        elif kind is events.AliasEvent:
            if event.anchor not in anchors:
                raise YamlFault(f"not valid YAML: the alias *{event.anchor} has no complete anchor before it", line)
            (value, size), anchor = anchors[event.anchor], None
            count += size
        elif not isinstance(event, events.ScalarEvent | events.CollectionStartEvent):
            continue
        elif event.ctag is not None:
            raise YamlFault("not valid YAML for a record: tags are not allowed", line)
        elif isinstance(event, events.ScalarEvent):
            value, anchor, count = event.value if event.style else scalar_value(event.value), event.anchor, count + 1
        else:
            stack.append(_Open({} if kind is events.MappingStartEvent else [], event.anchor, count))
            count += 1
            if len(stack) > MAX_DEPTH + 1:
                raise YamlFault(f"a record may nest {MAX_DEPTH} levels deep at most", line)
            continue
        if count > MAX_VALUES:
            raise YamlFault(f"a record may hold {MAX_VALUES} values at most, aliases expanded", line)
        if anchor:
            anchors[anchor] = value, size
        _store(stack[-1], value, line)
        if len(documents) > 1:
            raise YamlFault("a file holds one record; this is a second YAML document", line)
    return documents[0] if documents else None


def _merged(value: Any, line: int) -> Any:
    """Apply the merge key: a mapping's own entries win, then those of the earlier source."""
    if type(value) is not dict or "<<" not in value:
        return value
    sources = value.pop("<<")
    for source in sources if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise YamlFault("not valid YAML: `<<` takes mappings", line)
        value = source | value
    return value


def _store(parent: _Open, value: Any, line: int) -> None:
    if type(parent.value) is list:
        parent.value.append(value)
    elif parent.key is not _NO_KEY:
        parent.value[parent.key], parent.key = value, _NO_KEY
    elif isinstance(value, list | dict):
        raise YamlFault("not valid YAML for a record: a key is a list or a mapping; put it in quotes", line)
    elif value in parent.value:
        raise YamlFault(f"not valid YAML: duplicate key {value!r}", line)
    else:
        parent.key = value
