"""Text from a model, a record or a log stays text, wherever it is shown."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]#!]")
_ENTITIES = str.maketrans({character: f"&#{ord(character)};" for character in "&<>|{}~$@"})


def plain(text: str) -> str:
    """One line, with control characters spelled out so that they cannot drive a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", plain(text)).translate(_ENTITIES)


def workflow_data(text: str) -> str:
    """The message of a GitHub workflow command."""
    return plain(text).replace("%", "%25")


def workflow_property(text: str) -> str:
    return workflow_data(text).replace(":", "%3A").replace(",", "%2C")
