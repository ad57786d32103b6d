import os
import sys
import time
from pathlib import Path

import pytest

from lnnkb.errors import ToolchainError
from lnnkb.toolchain import process
from lnnkb.toolchain.process import run_process


def python(code, folder, timeout=60, **options):
    return run_process([sys.executable, "-S", "-c", code], folder, timeout, **options)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_reports_exit_code_and_both_streams_in_order(tmp_path):
    result = run_process(["sh", "-c", "echo one; echo two >&2; pwd; exit 3"], tmp_path, 60)
    assert (result.exit_code, result.signal_name) == (3, None)
    assert result.log == f"one\ntwo\n{tmp_path.resolve()}\n"


def test_keeps_what_c_printed_before_an_abort(tmp_path):
    result = python("import ctypes; c = ctypes.CDLL(None); c.puts(b'last words'); c.abort()", tmp_path)
    assert (result.signal_name, result.log) == ("SIGABRT", "last words\n")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("ending", "timeout", "exit_code"), [("wait", 1, None), ("exit 0", 60, 0)])
def test_leaves_no_child_behind(tmp_path, ending, timeout, exit_code):
    result = run_process(["sh", "-c", f"sleep 600 & echo $!; {ending}"], tmp_path, timeout)
    assert result.exit_code == exit_code
    for _ in range(100):
        if not is_running(int(result.log)):
            return
        time.sleep(0.05)
    pytest.fail("the child is still running")


def test_a_program_that_closes_its_output_is_still_waited_for(tmp_path):
    assert run_process(["sh", "-c", "exec >&- 2>&-; sleep 0.2; exit 4"], tmp_path, 60).exit_code == 4


def test_a_flood_keeps_its_start_and_end(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MAX_LOG_BYTES", 1000)
    log = python("print('first', 'x' * 100_000, 'last')", tmp_path).log
    assert log.startswith("first") and log.endswith("last\n") and "left out" in log and len(log) < 1100


def test_a_missing_program_is_named_and_leaks_no_descriptor(tmp_path):
    before = len(os.listdir("/dev/fd"))  # noqa: PTH208
    with pytest.raises(ToolchainError, match=r"cannot start .*absent"):
        run_process([tmp_path / "absent"], tmp_path, 1)
    assert len(os.listdir("/dev/fd")) == before  # noqa: PTH208
