"""Reading a log as terminals, shells and CI systems leave it."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from lnnkb.errors import UsageError

MAX_BYTES = 32 << 20
# Patterns come from records and may be quadratic; no diagnostic is this long.
MAX_LINE = 1000
_NARROW_ENCODINGS, _WIDE_ENCODINGS = ["utf_8", "gb18030"], ["utf_16", "utf_32"]
_NOT_TEXT = {b"\x1f\x8b": "a gzip file", b"PK\x03\x04": "a zip file", b"thinker10": "a Thinker package"}
_TERMINAL_CODE = re.compile(
    r"\x1b\[[0-?]{0,40}[ -/]?[@-~]|\x1b\][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\)|\x1b\(B"
    # What is left of a colour code after copying, `cat -v`, syslog or an old Windows console.
    r"|(?:\^\[|←|␛|\ufffd|\\x1b|\\033|\\u001b|#033)?\[\d{1,2}(?:;\d{1,3}){0,4}m"
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufeff\u200b]")
# A serial port gives any bytes while the board starts, or at a wrong baud rate. A sentence shows that it is a log.
_SENTENCE = re.compile(rb"[\w:)\]] \w[ -~\x1b]{9,200}\r{0,2}(?:\n|\Z)")
_PREFIX = re.compile(
    r"(?:>+ |\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?:\s+|$)"
    # A board's logger: the time since its start, a level and a tag.
    r"|\[ *\d+\.\d+\] *|\[[EWIDV]\]\[[A-Za-z_][\w.-]{0,40}\] *|[EWIDV]/[\w.-]{1,40} +(?:\[[^\]]{0,60}\] *)?)*"
)
_TYPOGRAPHY = str.maketrans("\t\u00a0\u3000\u2018\u2019\u201c\u201d", "   ''\"\"")


@dataclass(frozen=True)
class Log:
    name: str
    text: str
    tool: str | None = None
    exit_code: int | None = None
    """As a shell or as Python gives it; None if it is not known."""


def read_log(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    if name == "-" and sys.stdin is None:
        raise UsageError("cannot read the log: standard input is closed")
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the log {name}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UsageError(f"the log {name} is larger than {MAX_BYTES >> 20} MiB; pass the part that holds one run")
    if kind := next((kind for magic, kind in _NOT_TEXT.items() if data.startswith(magic)), None):
        raise UsageError(f"{name} is {kind}, not a text log")
    text = decode_log(data)
    sample = _TERMINAL_CODE.sub("", text[:4096]).replace("\r", "")
    if len(_CONTROL.findall(sample)) > 8 + len(sample) // 20 and not _SENTENCE.search(data):
        raise UsageError(f"{name} is a binary file, not a text log")
    return text


def decode_log(data: bytes) -> str:
    """Never fails: a byte that is no text must not hide the lines around it."""
    encodings = _NARROW_ENCODINGS if _SENTENCE.search(data) else [*_NARROW_ENCODINGS, *_WIDE_ENCODINGS]
    likeliest = from_bytes(data, cp_isolation=encodings, threshold=1).best()
    return data.decode(likeliest.encoding if likeliest else "utf-8", errors="replace").replace("\0", "")


def clean_lines(text: str) -> list[str]:
    """One entry for each line of the file, without colours, indentation, time stamps or quoting."""
    return [_clean(line) for line in re.split(r"\r{0,3}\n|\r", text)]


def _clean(line: str) -> str:
    line = _CONTROL.sub("", _TERMINAL_CODE.sub("", line[: 4 * MAX_LINE])).translate(_TYPOGRAPHY)
    line = line.lstrip("\ufffd").strip()
    prefix = _PREFIX.match(line)
    return line[prefix.end() if prefix else 0 :].strip()[:MAX_LINE]
