"""Running a package on the vendor's x86 simulator, which the user has built.

Its programs exit 0 after an error, print nothing on success, append to their output files and read past the end of a
short input. So each run gets a fresh directory and inputs of the exact size, and is judged by the files it leaves.
"""

from __future__ import annotations

import math
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.toolchain.package import Interface, Port, read_interface
from lnnkb.toolchain.process import ProcessResult, run_process

if TYPE_CHECKING:
    from numpy.typing import NDArray

SETTING = "LNNKB_SIMULATORS"
STATIC_PROGRAM = "test_thinker"
DYNAMIC_PROGRAM = "test_dynamic"
DEFAULT_TIMEOUT = 20.0
# A timeout counts processor time; the clock gets this much longer, so that a busy machine is not taken for a hang.
_CLOCK_ALLOWANCE = 15

_OTHER_PLATFORM = re.compile(r"Incompatible resource for (\w+) platform")
_LINK_FAULT = re.compile(r"(undefined symbol: \w+)|error while loading shared libraries: (.*)")
_SOURCE_FOLDERS = re.compile(r"(?<!\S)\S*/(?=[\w.]+:\d+)")


class IncompleteSimulatorError(ToolchainError):
    """The simulator lacks a library that this package needs; the run says nothing about the package."""


@dataclass(frozen=True)
class SimulatorRun:
    command: tuple[str, ...]
    process: ProcessResult
    outputs: dict[str, NDArray[Any]] | None
    """By name, in the package's order; None if the run failed. Flat where a dynamic axis was under its maximum."""

    @property
    def ran(self) -> bool:
        return self.outputs is not None

    @property
    def reason(self) -> str:
        """Why it failed, in one line that does not depend on where the simulator was built."""
        if self.ran:
            return ""
        if self.process.timed_out:
            return "timeout"
        lines = [" ".join(_SOURCE_FOLDERS.sub("", line).split()) for line in self.process.log.splitlines()]
        said = " / ".join([line for line in lines if line][-3:])[-300:]
        ending = self.process.signal_name or (f"exit status {self.process.exit_code}" if self.process.exit_code else "")
        return ": ".join(filter(None, (ending, said))) or "no complete output"


class Simulator:
    """One platform's simulator, given a Thinker checkout or its bin folder. Safe to call from several threads."""

    def __init__(self, platform: str, folder: Path) -> None:
        self.platform = platform.lower()
        for candidate in (folder / "bin", folder):
            if os.access(candidate / STATIC_PROGRAM, os.X_OK) and (candidate / STATIC_PROGRAM).is_file():
                self.folder = candidate.resolve()
                return
        raise ToolchainError(f"no {self.platform} simulator in {folder}: neither it nor its bin holds {STATIC_PROGRAM}")

    def run(
        self,
        package: bytes,
        inputs: Mapping[str, NDArray[Any]],
        timeout: float = DEFAULT_TIMEOUT,
        folder: Path | None = None,
    ) -> SimulatorRun:
        """Run once on `inputs`, which have the names and types that `read_interface(package)` gives.

        Dynamic axes take their sizes from the arrays. With `folder`, which must not exist, the run's files are kept.
        """
        interface = read_interface(package)
        sizes = _axis_sizes(interface, inputs)
        if folder:
            return self._run(package, interface, inputs, sizes, timeout, folder)
        with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
            # One level down, because the programs look for their library in ../lib.
            return self._run(package, interface, inputs, sizes, timeout, Path(name) / "run")

    def _run(
        self,
        package: bytes,
        interface: Interface,
        inputs: Mapping[str, NDArray[Any]],
        sizes: Mapping[str, int],
        timeout: float,
        folder: Path,
    ) -> SimulatorRun:
        given = {f"input{index}.bin": inputs[port.name].tobytes() for index, port in enumerate(interface.inputs)}
        results = [f"output{index}.bin" for index in range(len(interface.outputs))]
        try:
            folder.mkdir(parents=True)
            for name, content in {"model.pkg": package, **given}.items():
                (folder / name).write_bytes(content)
        except OSError as error:
            raise ToolchainError(f"cannot prepare a simulator run in {folder}: {error.strerror}") from None
        if sizes:
            axes = [f"{name}:{size}" for name, size in sizes.items()]
            program, arguments = DYNAMIC_PROGRAM, [str(len(given)), str(len(axes)), *given, *axes, *results]
        else:
            program, arguments = STATIC_PROGRAM, [*given, *results]
        command = (str(self.folder / program), "model.pkg", *arguments)
        libraries = os.pathsep.join(filter(None, (str(self.folder), os.environ.get("LD_LIBRARY_PATH"))))
        environment = {**os.environ, "LD_LIBRARY_PATH": libraries}
        process = run_process(command, folder, timeout * _CLOCK_ALLOWANCE, environment, math.ceil(timeout))
        self._blame_setup(process)
        if sizes and not (folder / results[-1]).exists():
            # test_dynamic picks its output names from test_thinker's argument positions, so it appends to its inputs.
            results = [argument.partition(":")[0] for argument in arguments[len(given) :]][: len(results)]
        outputs = None
        if process.exit_code == 0 and all((folder / name).is_file() for name in results):
            contents = [(folder / name).read_bytes()[len(given.get(name, b"")) :] for name in results]
            outputs = _decode(interface.outputs, contents, exact=not sizes)
        return SimulatorRun(command, process, outputs)

    def _blame_setup(self, process: ProcessResult) -> None:
        if (built_for := _OTHER_PLATFORM.search(process.log)) and built_for[1].lower() != self.platform:
            raise ToolchainError(f"the simulator in {self.folder} was built for {built_for[1]}, not {self.platform}")
        if process.exit_code == 127 and (fault := _LINK_FAULT.search(process.log)):
            raise IncompleteSimulatorError(f"the {self.platform} simulator is incomplete: {fault[1] or fault[2]}")


def _axis_sizes(interface: Interface, inputs: Mapping[str, NDArray[Any]]) -> dict[str, int]:
    """Refuse inputs that do not fit the package, and return the size that they give each dynamic axis."""
    if set(inputs) != (names := {port.name for port in interface.inputs}):
        raise UsageError(f"the package takes the inputs {sorted(names)}, not {sorted(inputs)}")
    sizes: dict[str, int] = {}
    for port in interface.inputs:
        array = inputs[port.name]
        fits = array.ndim == len(port.shape) and all(
            1 <= size <= limit if axis in port.dynamic_axes else size == limit
            for axis, (size, limit) in enumerate(zip(array.shape, port.shape, strict=True))
        )
        if not fits or str(array.dtype) != port.dtype:
            wanted, got = f"{port.dtype}{list(port.shape)}", f"{array.dtype}{list(array.shape)}"
            raise UsageError(f"input {port.name!r} must be {wanted}, not {got}")
        for axis, name in port.dynamic_axes.items():
            if not name.isidentifier():  # test_dynamic may use it as a file name
                raise UsageError(f"the dynamic axis {name!r} needs a plain name to be simulated")
            if sizes.setdefault(name, array.shape[axis]) != array.shape[axis]:
                raise UsageError(f"the inputs disagree on the size of the dynamic axis {name!r}")
    return sizes


def _decode(ports: Iterable[Port], contents: Iterable[bytes], exact: bool) -> dict[str, NDArray[Any]] | None:
    import numpy as np

    outputs = {}
    for port, content in zip(ports, contents, strict=True):
        if port.dtype not in np.sctypeDict or len(content) % np.dtype(port.dtype).itemsize:
            return None
        values = np.frombuffer(content, port.dtype)
        if exact and values.size != port.size:
            return None
        outputs[port.name] = values.reshape(port.shape) if values.size == port.size else values
    return outputs


def find_simulators(values: Iterable[str] = (), environment: Mapping[str, str] = os.environ) -> dict[str, Simulator]:
    """Simulators by lower-case platform, from `PLATFORM=DIR` values; the setting supplies the other platforms."""
    setting = [entry.strip() for entry in environment.get(SETTING, "").split(",") if entry.strip()]
    folders = _folders(setting, SETTING) | _folders(values, "--simulator")
    return {platform: Simulator(platform, folder) for platform, folder in folders.items()}


def _folders(entries: Iterable[str], source: str) -> dict[str, Path]:
    folders: dict[str, Path] = {}
    for entry in entries:
        platform, _, folder = entry.partition("=")
        platform = platform.strip().lower()
        if not platform or not folder:
            raise UsageError(f"{source} takes PLATFORM=DIR, not {entry!r}")
        if platform in folders:
            raise UsageError(f"{source} names {platform!r} twice")
        folders[platform] = Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's own raises on an unknown user)
    return folders
