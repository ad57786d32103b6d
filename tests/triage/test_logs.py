"""A log reads the same however it was saved, and no bytes break the reader."""

import codecs
import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.triage.causes import triage
from lnnkb.triage.logs import Log, decode_log, read_log


def each_line(change):
    return lambda text: "".join(change(line) for line in text.splitlines(keepends=True)).encode()


FORMS = {
    "no colour": lambda text: re.sub(r"\x1b\[\d+m", "", text).encode(),
    "escape lost": lambda text: text.replace("\x1b", "").encode(),
    "cat -v": lambda text: text.replace("\x1b", "^[").encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 with mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without mark": lambda text: text.encode("utf-16-le"),
    "utf-16 cut within a character": lambda text: text.encode("utf-16")[:-1],
    "utf-32": lambda text: text.encode("utf-32"),
    "gbk": lambda text: text.replace("/home/user", "/home/张三").encode("gbk", errors="replace"),
    "windows paths": lambda text: re.sub(r'"/home[^"]*"', lambda it: it[0].replace("/", "\\"), text).encode(),
    "time stamps": each_line(lambda line: f"2026-03-01T10:00:00.1234567Z {line}"),
    "quoted in a mail": each_line(lambda line: f"> {line}"),
}


def summary(matrix, text):
    result = triage([Log("log", text)], Settings(matrix))
    found = result.diagnostic
    return result.outcome, found and (found.signature, found.line), [it.cause for it in result.hypotheses]


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_like_the_original(matrix, data, tmp_path, form):
    for original in sorted((data / "logs").glob("*.log")):
        text = original.read_text("utf-8")
        (tmp_path / "saved.log").write_bytes(FORMS[form](text))
        assert summary(matrix, read_log(str(tmp_path / "saved.log"))) == summary(matrix, text), original.name


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_shell_may_speak_chinese(matrix, encoding):
    assert summary(matrix, decode_log("段错误 (核心已转储)\n".encode(encoding)))[1] == ("crash", 1)


def test_a_stray_byte_hides_no_line(matrix):
    assert summary(matrix, decode_log(b"name: \xff\xc0\nSegmentation fault\n"))[1] == ("crash", 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"log", mtime=0), "gzip"), (bytes(range(1, 256)) * 4, "binary"), (None, "cannot read")],
)
def test_what_is_not_a_log_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_log(str(tmp_path / "file"))


FRAGMENTS = [
    b"Traceback:\n",
    b'  File "/x/tpacker/a.py", line 1, in f\n',
    b"AssertionError: x\n",
    b"Error occurred: ",
    b"During handling of the above exception\n",
    b"|MemType.SHARE_MEM total size: 999999 |\n",
    b"10. Config File Export Skipped\n",
    b"\x1b[",
    b"\xff\xfe",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=12), max_size=12), st.integers(-300, 300))
def test_no_bytes_make_a_failed_run_ok(matrix, parts, exit_code):
    result = triage([Log("log", decode_log(b"".join(parts)), None, exit_code or 1)], Settings(matrix))
    assert result.outcome in ("failed", "unrecognised")
