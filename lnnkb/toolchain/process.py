"""Running one vendor program to its end: bounded time, bounded log, and nothing left behind."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lnnkb.errors import ToolchainError

MAX_LOG_BYTES = 4 << 20
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class ProcessResult:
    exit_code: int | None
    """Negative for a signal; None when the program ran out of time and was ended."""
    log: str
    """Standard output and error, interleaved."""
    seconds: float

    @property
    def timed_out(self) -> bool:
        return self.exit_code is None

    @property
    def signal_name(self) -> str | None:
        if self.exit_code is None or self.exit_code >= 0:
            return None
        return next((known.name for known in signal.Signals if known == -self.exit_code), f"signal {-self.exit_code}")


def run_process(
    command: Sequence[str | os.PathLike[str]],
    folder: Path,
    timeout: float,
    environment: Mapping[str, str] | None = None,
) -> ProcessResult:
    """Run `command` in `folder`, then end its whole process group. `environment`, if given, replaces ours.

    The program writes to a pseudo-terminal: into a pipe or file, C buffers its output and loses it on abort().
    """
    if not hasattr(os, "openpty"):
        raise ToolchainError("running vendor programs needs Linux, macOS or WSL")
    started = time.monotonic()
    reader, terminal = os.openpty()
    try:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=terminal,
                stderr=terminal,
                start_new_session=True,
            )
        except OSError as error:
            raise ToolchainError(f"cannot start {os.fspath(command[0])}: {error.strerror}") from None
        finally:
            os.close(terminal)
        log = _Log(reader)
        try:
            _forbid_core_dump(process.pid)
            code = _wait(process, log, started + timeout)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.drain()
    finally:
        os.close(reader)
    return ProcessResult(code, log.text(), time.monotonic() - started)


def _forbid_core_dump(pid: int) -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):  # it may have ended already
            resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))


def _wait(process: subprocess.Popen[bytes], log: _Log, deadline: float) -> int | None:
    # The terminal's closing is no sign of the end: a child may hold it open, and a program may close it early.
    while (code := process.poll()) is None and (left := deadline - time.monotonic()) > 0:
        if log.open:
            log.read(min(left, _POLL_SECONDS))
        else:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(left)
    return code


class _Log:
    """The start and the end of what a program prints, which is where its cause of failure stands."""

    def __init__(self, reader: int) -> None:
        self.open = True
        self._reader = reader
        self._data = bytearray()
        self._cut = False

    def read(self, timeout: float) -> bool:
        if not self.open or not select.select([self._reader], [], [], timeout)[0]:
            return False
        try:
            chunk = os.read(self._reader, 1 << 16)
        except OSError:  # how Linux reports that the last writer has gone
            chunk = b""
        self.open = bool(chunk)
        self._data += chunk
        if len(self._data) > MAX_LOG_BYTES:
            del self._data[MAX_LOG_BYTES // 2 : -MAX_LOG_BYTES // 2]
            self._cut = True
        return self.open

    def drain(self) -> None:
        deadline = time.monotonic() + 1
        while time.monotonic() < deadline and self.read(_POLL_SECONDS):
            pass

    def text(self) -> str:
        half = MAX_LOG_BYTES // 2
        data = self._data[:half] + b"\n[output left out]\n" + self._data[half:] if self._cut else self._data
        return data.decode(errors="replace").replace("\r\n", "\n")
