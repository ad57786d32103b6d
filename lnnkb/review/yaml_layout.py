"""Writing a document tree in one layout, in the part of YAML that the fast C parser and other tools read alike."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cache

from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

from lnnkb.records.expression.syntax import ExpressionError, parse
from lnnkb.review.yaml_tree import Entry, YamlDocument, YamlValue

WIDTH = 120
_NESTED_WIDTH = 80
"""Braces within braces are hard to read when long."""
_STEP = 2
_LOOSEST_FIRST = (",", "else", "if", "for", "or", "and", "==", "!=", "<=", "<", ">=", ">", "+", "-", "*", "//")
_NEEDS_QUOTES = re.compile(
    r"""^(?:[\s?:,\[\]{}#&*!|>'"%@`]|-\s|-$|---|\.\.\.)|[\s:]$|:\s|\s#|^(?:|=|<<|(?i:yes|no|on|off)|[\d.:_]+)$"""
)
_NEEDS_QUOTES_IN_FLOW = re.compile(r"[?:,\[\]{}]")


def write_document(document: YamlDocument, in_blocks: Collection[YamlValue]) -> str:
    """A collection goes on one line if it fits and holds no comment, unless it is one of `in_blocks`."""
    body = _Writer(in_blocks).block(document.root, 0)
    return "\n".join((*document.head, *body, *document.foot)) + "\n"


class _Writer:
    def __init__(self, in_blocks: Collection[YamlValue]) -> None:
        self.in_blocks = in_blocks
        self.anchored: set[YamlValue] = set()
        """The values whose anchor is written; from then on they are aliases."""

    def block(self, value: YamlValue, indent: int) -> list[str]:
        return [line for entry in value.entries for line in self._entry(entry, indent)]

    def _entry(self, entry: Entry, indent: int) -> Iterator[str]:
        value, margin = entry.value, " " * indent
        start = margin + (f"{_scalar(entry.key, in_flow=False)}:" if entry.key else "-")
        beside = f"  {entry.beside}" if entry.beside else ""
        yield from (margin + comment for comment in entry.above)
        anchored = set(self.anchored)
        line = self._one_line(value, anchored, in_flow=False)
        unbreakable = value in self.anchored or not (value.entries or _paragraph(value, indent))
        if line is not None and (unbreakable or (len(f"{start} {line}") <= WIDTH and "\n" not in value.text)):
            self.anchored = anchored
            yield f"{start} {line}{beside}"
            return
        if value.anchor:
            self.anchored.add(value)
            start += f" &{value.anchor}"
        if value.kind == "scalar":
            style, *lines = _paragraph(value, indent)
            yield f"{start} {style}{beside}"
            yield from (margin + " " * _STEP + it if it else "" for it in lines)
        elif entry.key and (words := self._words(value)):
            yield start + beside
            yield from _filled(words, indent + _STEP)
        elif entry.key or value.anchor:
            yield start + beside
            yield from self.block(value, indent + _STEP)
        else:
            lines = self.block(value, indent + _STEP)
            first = next(index for index, it in enumerate(lines) if not it.lstrip().startswith("#"))
            yield from (margin + it.strip() for it in (*filter(None, [entry.beside]), *lines[:first]))
            yield from (f"{start} {lines[first].lstrip()}", *lines[first + 1 :])

    def _one_line(self, value: YamlValue, anchored: set[YamlValue], *, in_flow: bool) -> str | None:
        if value in anchored:
            return f"*{value.anchor}"
        anchor = f"&{value.anchor} " if value.anchor else ""
        anchored.update([value] if value.anchor else ())
        if value.kind == "scalar":
            return anchor + _scalar(value, in_flow=in_flow)
        if value.entries and value in self.in_blocks:
            return None
        parts = []
        for entry in value.entries:
            part = self._one_line(entry.value, anchored, in_flow=True)
            if part is None or entry.above or entry.beside or "\n" in entry.value.text:
                return None
            parts.append(f"{_scalar(entry.key, in_flow=True)}: {part}" if entry.key else part)
        line = ("[{}]" if value.kind == "list" else "{{{}}}").format(", ".join(parts))
        nested = any(entry.value.kind == "mapping" for entry in value.entries)
        return None if nested and len(line) > _NESTED_WIDTH else anchor + line

    def _words(self, value: YamlValue) -> list[str]:
        """The items of a list of names or numbers, which read better as running text than one to a line."""
        simple = value.kind == "list" and all(
            it.value.kind == "scalar" and re.fullmatch(r"\S{1,30}", it.value.text) for it in value.entries
        )
        if not simple or any(it.above or it.beside or it.value.anchor for it in value.entries):
            return []
        return [_scalar(entry.value, in_flow=True) for entry in value.entries]


def _filled(words: list[str], indent: int) -> list[str]:
    lines = _wrap(f"[{', '.join(words)}]", WIDTH - indent - 1)
    return [" " * (indent + bool(number)) + line for number, line in enumerate(lines)]


def _wrap(text: str, width: int) -> list[str]:
    """Break at spaces: an expression where it binds least, and a sentence at its end if that is near."""
    try:
        is_expression = bool(parse(text))
    except ExpressionError:
        is_expression = False

    def tightness(space: int) -> tuple[int, int]:
        before, word = text[:space], text[space + 1 :].partition(" ")[0]
        if not is_expression:
            return 0, not (before.endswith(".") and len(text) - space <= width)
        depth = sum(map(before.count, "([")) - sum(map(before.count, ")]"))
        joint = "," if before.endswith(",") else word
        return depth, _LOOSEST_FIRST.index(joint) if joint in _LOOSEST_FIRST else len(_LOOSEST_FIRST)

    lines, start = [], 0
    while len(text) - start > width and (spaces := [at for at in range(start, len(text)) if text[at] == " "]):
        fitting = [at for at in spaces if width // 4 <= at - start <= width]
        space = min(reversed(fitting), key=tightness) if fitting else spaces[0]
        lines.append(text[start:space])
        start = space + 1
    return [*lines, text[start:]]


def _paragraph(value: YamlValue, indent: int) -> list[str]:
    """A text as a block scalar: its style, then its lines. Empty if that form cannot hold it."""
    body = value.text.removesuffix("\n")
    lines, chomping = body.split("\n"), "-" if body == value.text else ""
    if not all(line.isprintable() and line == line.rstrip() for line in lines) or not (
        lines[0][:1].strip() and lines[-1]
    ):
        return []
    if len(lines) > 1:
        return [f"|{chomping}", *lines]
    is_pattern = "\\" in body or "|" in body  # folding would hide its spaces
    if "  " in body or (chomping and (is_pattern or " " not in body)):
        return []
    return [f">{chomping}", *_wrap(body, max(WIDTH - indent - _STEP, 40))]


def _scalar(value: YamlValue, *, in_flow: bool) -> str:
    text = value.text
    if value.bare and (kind := _kind(text)) != "str":
        return "null" if kind == "null" else text.lower() if kind == "bool" else text
    if not text.isprintable():
        return '"' + "".join(_escaped(character) for character in text) + '"'
    if _kind(text) == "str" and not _NEEDS_QUOTES.search(text) and not (in_flow and _NEEDS_QUOTES_IN_FLOW.search(text)):
        return text
    return "'" + text.replace("'", "''") + "'" if "\\" in text or '"' in text else f'"{text}"'


def _escaped(character: str) -> str:
    if character.isprintable() or character in "\n\t":
        return json.dumps(character, ensure_ascii=False)[1:-1]
    return f"\\u{ord(character):04x}" if ord(character) < 0x10000 else f"\\U{ord(character):08x}"


@cache
def _kind(text: str) -> str:
    """What the text is read as without quotes: `str`, `int`, `bool` and so on."""
    return str(VersionedResolver().resolve(ScalarNode, text, (True, False))).rpartition(":")[2]
