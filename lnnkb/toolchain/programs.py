"""The vendor's Python programs as commands, under a known Python or as they stand on PATH."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lnnkb.toolchain.packer import DEFAULT_TIMEOUT, PackResult, prepared_call
from lnnkb.toolchain.process import run_process

if TYPE_CHECKING:
    from onnx import ModelProto

ENTRY_POINTS = {
    "tpacker": "tpacker.tpacker",
    "tvalidator": "tvalidator.validator",
}
_SCRIPT_BYTES = 2000


def start_code(program: str) -> str:
    return f"from {ENTRY_POINTS[program]} import main; main()"


def command_for(program: str, python: Path | None) -> list[str] | None:
    """Under `python` if there is one, else from PATH."""
    if python:
        return [str(python), "-c", start_code(program)]
    found = shutil.which(program)
    return [str(Path(found).absolute())] if found else None


def python_behind(program: str) -> Path | None:
    """The Python of a program on PATH, if that is the plain launcher that pip writes and not somebody's wrapper."""
    if not (found := shutil.which(program)):
        return None
    try:
        with Path(found).open("rb") as file:
            script = os.fsdecode(file.read(_SCRIPT_BYTES))
    except OSError:
        return None
    if f"from {ENTRY_POINTS[program]} import main" not in script:
        return None
    # Where the path has a space, pip starts Python through the shell; it then lies beside the launcher.
    candidates = (Path(script.partition("\n")[0].removeprefix("#!").strip()), Path(found).resolve().with_name("python"))
    return next((it for it in candidates if it.name.startswith("python") and it.is_file()), None)


def program_environment() -> dict[str, str]:
    return {**os.environ, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "OPENBLAS_NUM_THREADS": "1"}


class PackerProgram:
    """As `Packer`, for a tpacker whose Python is hidden behind a wrapper. It starts anew for each model."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command

    def pack(
        self,
        model: Path | ModelProto,
        platform: str | None,
        options: Sequence[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> PackResult:
        with prepared_call(model, platform, options) as (folder, arguments):
            done = run_process([*self._command, *arguments], folder, timeout, program_environment())
            package = folder / "model.pkg"
            return PackResult(
                arguments, done.exit_code, done.log, None, package.read_bytes() if package.exists() else None
            )
