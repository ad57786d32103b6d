"""Writing Markdown. Whatever comes from a record goes through `text`, `code` or `fenced`, and so stays text."""

import json
import posixpath
import re
from collections.abc import Iterable, Sequence
from textwrap import indent

from lnnkb.inspection import plain

NOTHING = "—"
_SPECIAL = re.compile(r"[\\`*\[\]<>&|{}#]|(?<![^\W_])_|_(?![^\W_])|^[-+=!?:~]|(?<=^\d)\.(?= )")
_CODE_SPAN = re.compile(r"`([^`]+)`")


def text(value: object) -> str:
    """One line in which only `code spans` have a meaning."""
    parts = _CODE_SPAN.split(_one_line(value))
    return "".join(code(part) if index % 2 else _escaped(part) for index, part in enumerate(parts))


def code(value: object) -> str:
    line = _one_line(value)
    return f"<code>{_escaped(line)}</code>" if re.search(r"[`|{}\\]", line) else line and f"`{line}`"


def codes(values: Iterable[object]) -> str:
    return ", ".join(map(code, values))


def fenced(content: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return "\n".join((fence + language, *map(plain, content.strip("\n").split("\n")), fence))


def link(label: str, target: str, attributes: str = "") -> str:
    """`target` counts from the top of the site; `page` makes it relative."""
    return f"[{label}](/{target})" + (f"{{ {attributes} }}" if attributes else "")


def heading(level: int, title: str, anchor: str = "") -> str:
    return f"{'#' * level} {title}" + (f" {{ #{anchor} }}" if anchor else "")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = [f"| {' | '.join(cell or NOTHING for cell in row)} |" for row in rows]
    return "\n".join((f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *body)) if body else ""


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def labelled(label: str, content: str) -> str:
    return content and f"**{label}:** {content}"


def small(content: str) -> str:
    return content and f"<small>{content}</small>"


def lines(*parts: str) -> str:
    return "<br>".join(filter(None, parts))


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def section(level: int, title: str, *parts: str, lead: str = "", anchor: str = "") -> str:
    """Nothing, if there is nothing to put under the heading."""
    return blocks(heading(level, title, anchor), lead, *parts) if any(parts) else ""


def callout(kind: str, title: str, *parts: str, folded: bool = False) -> str:
    body = indent(blocks(*parts), "    ")
    return body and f'{"???" if folded else "!!!"} {kind} "{title}"\n\n{body}'


def styled(css_class: str, content: str) -> str:
    return content and f'<div class="{css_class}" markdown>\n\n{content}\n\n</div>'


def relative_links(name: str, content: str) -> str:
    def relative(match: re.Match[str]) -> str:
        path = "" if match[1] == name and match[2] else posixpath.relpath(match[1], posixpath.dirname(name) or ".")
        return f"]({path}{match[2] or ''})"

    return re.sub(r"\]\(/([\w./-]+)(#[^\s)]+)?\)", relative, content)


def page(name: str, *parts: str, hide: Sequence[str] = (), boost: float = 1, searched: bool = True) -> tuple[str, str]:
    settings = [f"hide: [{', '.join(hide)}]"] * bool(hide) + [f"search: {{boost: {boost}}}"] * (boost != 1)
    settings += ["search: {exclude: true}"] * (not searched)
    # The theme puts a title that it takes from the heading into <title> unescaped; a stated one stays as it is.
    if "&#" in (title := parts[0].removeprefix("# ")):
        settings.append(f"title: {json.dumps(title, ensure_ascii=False)}")
    front_matter = "\n".join(("---", *settings, "---")) if settings else ""
    return name, relative_links(name, blocks(front_matter, *parts)) + "\n"


def address(source: str) -> str:
    """Where a Markdown file, with any anchor, is within the built site."""
    return re.sub(r"(^|/)index/", r"\1", source.replace(".md", "/", 1))


def number(value: object) -> str:
    return f"{value:,}" if type(value) is int else text(value)


def _one_line(value: object) -> str:
    return plain(" ".join(str(value).split()))


def _escaped(line: str) -> str:
    return _SPECIAL.sub(lambda match: f"&#{ord(match[0])};", line)
