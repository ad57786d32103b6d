"""Running tvalidator, which computes a model with Linger and with the simulator's library.

It deletes ./data and ./build, so it gets a fresh folder. Its verdict and exit status cannot be relied on, so the
tensors that it dumps are handed back to be compared.
"""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lnnkb.errors import ToolchainError
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.process import ProcessResult, run_process
from lnnkb.toolchain.programs import program_environment
from lnnkb.toolchain.simulator import LIBRARY, Simulator
from lnnkb.toolchain.validator_worker import MISSING_STATUS, STARTED

if TYPE_CHECKING:
    from onnx import ModelProto

SETTING = "LNNKB_VALIDATOR_PYTHON"
# Where each side writes its tensors, and where later releases then move them, under the model's name.
_LINGER_DUMPS = ("data/onnxrunner_int", "workspace/model/dump_linger")
_SIMULATOR_DUMPS = ("workspace/data", "workspace/model/dump_thinker")


class NoValidatorError(ToolchainError):
    """The Python lacks tvalidator, torch or Linger."""


@dataclass(frozen=True)
class Validation:
    command: tuple[str, ...]
    process: ProcessResult
    linger: dict[str, NDArray[Any]]
    """Flat integer steps, by `dump_name`."""
    simulator: dict[str, NDArray[Any]]
    """The same; empty unless the library was built to dump its tensors."""

    @property
    def failure(self) -> str | None:
        """Why there are no values at all, if it ended before Linger computed any."""
        if self.linger or self.process.exit_code == 0:
            return None
        last_line = next(filter(None, map(str.strip, reversed(self.process.log.splitlines()))), "it said nothing")
        stage = "stopped before Linger computed anything" if STARTED in self.process.log else "failed to start"
        return f"tvalidator {stage}: {'timeout' if self.process.timed_out else last_line[:200]}"


def dump_name(tensor: str) -> str:
    return tensor.replace("/", "_")


def validate(
    python: Path,
    model: ModelProto,
    package: bytes,
    simulator: Simulator,
    inputs: Sequence[NDArray[Any]],
    timeout: float,
) -> Validation:
    """`inputs` are quantized, and in the order of the model's inputs."""
    kind = "dynamic" if read_interface(package).dynamic else "static"
    worker = Path(__file__).with_name("validator_worker.py")
    command = (str(python), str(worker), str(simulator.folder / LIBRARY), kind)
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
        folder = Path(name)
        (folder / "model.onnx").write_bytes(model.SerializeToString())
        (folder / "model.pkg").write_bytes(package)
        (folder / "workspace").mkdir()  # a runtime that dumps its tensors exits without it
        np.savez(folder / "inputs.npz", *inputs)
        done = run_process(command, folder, timeout, program_environment())
        if done.exit_code == MISSING_STATUS:
            raise NoValidatorError(f"{python} lacks {done.log.strip()}")
        return Validation(command, done, _dumps(folder, _LINGER_DUMPS), _dumps(folder, _SIMULATOR_DUMPS))


def _dumps(folder: Path, places: Sequence[str]) -> dict[str, NDArray[Any]]:
    found = {}
    for path in (path for place in places for path in (folder / place).glob("*##*.txt")):
        try:
            found[path.name.partition("##")[0]] = np.array(path.read_bytes().split(), dtype=np.int64)
        except (ValueError, OverflowError):
            continue  # a float tensor, for which Linger has no counterpart
    return found
