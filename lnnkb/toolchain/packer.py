"""Running the vendor's packer: screened model, fresh directory, timeout, and a warm worker per thread."""

from __future__ import annotations

import contextlib
import json
import os
import re
import select
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import ToolchainError
from lnnkb.graph.reader import read_graph
from lnnkb.installed import packer_beside, packer_digest, stated_version
from lnnkb.toolchain.screen import screen

if TYPE_CHECKING:
    from onnx import ModelProto

DEFAULT_TIMEOUT = 60.0
_START_TIMEOUT = 120.0
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CAPACITY = re.compile(r"MemType\.(\w+) need capacity: (\d+)")


@dataclass(frozen=True)
class PackFailure:
    kind: str
    message: str
    file: str
    function: str
    line: int
    node: str | None
    """The node that the packer was working on; it may be a victim, or one that a rewrite made."""


@dataclass(frozen=True)
class PackResult:
    arguments: tuple[str, ...]
    exit_code: int | None
    """None when the packer had to be ended."""
    log: str
    failure: PackFailure | None
    package: bytes | None

    @property
    def packed(self) -> bool:
        return self.exit_code == 0 and self.package is not None

    @property
    def reason(self) -> str:
        """Why it did not pack, in the one line that a record's `refusal` pattern is matched against."""
        if self.packed:
            return ""
        if self.exit_code is None:
            return "timeout"
        if self.failure is None:
            return f"exit status {self.exit_code}: {''.join(self.log.strip().splitlines()[-1:])}"
        message = " ".join(_COLOUR.sub("", self.failure.message).split())
        return f"{self.failure.kind} in {self.failure.file}:{self.failure.function}" + (message and f": {message}")

    @property
    def memory(self) -> dict[str, int]:
        """Planned bytes under SHARE_MEM and PSRAM, as far as the packer got in printing them."""
        return {kind: int(size) for kind, size in _CAPACITY.findall(self.log)}


class _Worker:
    def __init__(self, python: Path, environment: Mapping[str, str]) -> None:
        if not hasattr(os, "fork"):
            raise ToolchainError("running the packer needs Linux, macOS or WSL")
        inherited = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "PYTHONHOME")}
        with tempfile.TemporaryFile() as errors:
            try:
                self.process = subprocess.Popen(
                    [python, Path(__file__).with_name("packer_worker.py")],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env={**inherited, "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1", **environment},
                    start_new_session=True,
                )
            except OSError as error:
                raise ToolchainError(f"cannot start {python}: {error.strerror}") from None
            try:
                self.greeting = self._answer(_START_TIMEOUT)
            except ToolchainError:
                self.close()
                errors.seek(0)
                cause = "".join(errors.read().decode(errors="replace").strip().splitlines()[-1:])
                if (other := packer_beside(python)) and other.stated and not other.digest:
                    cause = f"it has Thinker {other.stated}, of which lnnkb has no records ({cause})"
                raise ToolchainError(f"the packer does not start under {python}: {cause}") from None

    def _answer(self, timeout: float) -> dict[str, Any]:
        assert self.process.stdout
        ready = select.select([self.process.stdout], [], [], timeout)[0]
        try:
            return dict(json.loads(self.process.stdout.readline() if ready else b""))
        except (ValueError, TypeError):
            raise ToolchainError("the packer's worker process stopped answering") from None

    def run(self, job: dict[str, Any]) -> dict[str, Any]:
        assert self.process.stdin
        try:
            self.process.stdin.write(json.dumps(job).encode() + b"\n")
            self.process.stdin.flush()
        except (OSError, ValueError):
            raise ToolchainError("the packer's worker process has ended") from None
        return self._answer(2 * job["timeout"] + _START_TIMEOUT)

    def close(self) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError):
            self.process.stdin.close()  # the worker ends its job, then itself
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.process.stdout.close()


@contextlib.contextmanager
def prepared_call(
    model: Path | ModelProto, platform: str | None, options: Sequence[str]
) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Screen the model, and give a fresh folder with the arguments that pack it there as model.pkg."""
    screen(read_graph(model))
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
        folder, source = Path(name), str(model.resolve()) if isinstance(model, Path) else "model.onnx"
        if not isinstance(model, Path):
            (folder / source).write_bytes(model.SerializeToString())
        target = ("-p", platform) if platform else ()
        yield folder, ("-g", source, "-o", "model.pkg", "-d", "False", *target, *options)


class Packer:
    """tpacker under the given Python. Safe to call from several threads; use it as a context manager."""

    def __init__(self, python: Path, environment: Mapping[str, str] | None = None) -> None:
        self.python = python
        self._environment = environment or {}
        self._lock = threading.Lock()
        self._workers = [_Worker(python, self._environment)]
        self._idle = list(self._workers)
        self.folder = Path(self._workers[0].greeting["file"]).parent
        self.version, self.digest = stated_version(self.folder), packer_digest(self.folder)
        self.operators: list[str] = self._workers[0].greeting["operators"]

    def __enter__(self) -> Packer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def pack(
        self,
        model: Path | ModelProto,
        platform: str | None,
        options: Sequence[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> PackResult:
        with prepared_call(model, platform, options) as (folder, arguments):
            answer = self._run(
                {"folder": str(folder), "log": "tpacker.log", "arguments": arguments, "timeout": timeout}
            )
            package, log = folder / "model.pkg", folder / "tpacker.log"
            return PackResult(
                arguments,
                answer["exit_code"],
                _COLOUR.sub("", log.read_text("utf-8", errors="replace")) if log.exists() else "",
                PackFailure(**answer["failure"]) if answer["failure"] else None,
                package.read_bytes() if package.exists() else None,
            )

    def _run(self, job: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            if not self._idle:
                self._workers.append(_Worker(self.python, self._environment))
                self._idle.append(self._workers[-1])
            worker = self._idle.pop()
        answer = worker.run(job)
        with self._lock:
            self._idle.append(worker)
        return answer
