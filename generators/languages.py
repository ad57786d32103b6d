"""The Chinese side of the site. A generated page is written for its English place, and then moved under zh/."""

import json
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

CHINESE = "zh/"
_LINK = re.compile(r"\]\(([\w./-]+\.(?:md|json|txt|svg))([?#][^\s)]*)?\)(?:\{ ([^}]*) \})?")
_TITLE = re.compile(r"^# .*", re.MULTILINE)


@cache
def chinese() -> dict[str, Any]:
    """The words of the `pages` and of the `scripts`, and those for the `search`."""
    content: dict[str, Any] = json.loads(Path(__file__).with_name("zh.json").read_bytes())
    return content


def with_chinese_links(name: str, written_at: str, texts: Mapping[str, str]) -> str:
    """A link leads to the Chinese page where there is one, and is otherwise marked as leading to English."""

    def relinked(match: re.Match[str]) -> str:
        target, rest = posixpath.normpath(posixpath.join(posixpath.dirname(written_at), match[1])), match[2] or ""
        twin = texts.get(CHINESE + target, "")
        is_original = CHINESE + target == name == written_at
        if twin and not is_original and (not rest.startswith("#") or f"{{ {rest} }}" in twin):
            target = CHINESE + target
        english = target.endswith(".md") and not target.startswith(CHINESE) and not is_original
        attributes = " ".join(filter(None, (match[3], "hreflang=en" * english)))
        return f"]({posixpath.relpath(target, posixpath.dirname(name))}{rest})" + (attributes and f"{{ {attributes} }}")

    content = _LINK.sub(relinked, texts[name])
    if name == written_at:
        return content
    notice = chinese()["notice"].format(original=posixpath.relpath(written_at, posixpath.dirname(name)))
    return _TITLE.sub(lambda title: f"{title[0]}\n\n<small>{notice}</small>", content, count=1)
