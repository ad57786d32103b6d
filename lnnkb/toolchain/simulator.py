"""Running a package on the vendor's x86 runtime, which the user has built.

The vendor's demo programs hand the runtime far more memory than it plans, all zeroed, which hides writes beyond the
plan. So a child process loads the library itself: see run_package.py.
"""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.toolchain.package import Interface, read_interface
from lnnkb.toolchain.process import ProcessResult, run_process

if TYPE_CHECKING:
    from numpy.typing import NDArray

SETTING = "LNNKB_SIMULATORS"
LIBRARY = "libthinker.so"
RUNNER = Path(__file__).with_name("run_package.py")
DEFAULT_TIMEOUT = 20.0
# A timeout counts processor time; the clock gets this much longer, so that a busy machine is not taken for a hang.
_CLOCK_ALLOWANCE = 15

_OTHER_PLATFORM = re.compile(r"Incompatible resource for (\w+) platform")
_LINK_FAULT = re.compile(r"(undefined symbol: \w+)|error while loading shared libraries: (.*)")
_SOURCE_FOLDERS = re.compile(r"(?<!\S)\S*/(?=[\w.]+:\d+)")
_UNWRITTEN_DUMP = re.compile(r"^file:.* is not create file\n", re.MULTILINE)


class IncompleteSimulatorError(ToolchainError):
    """The simulator lacks a library that this package needs; the run says nothing about the package."""


@dataclass(frozen=True)
class SimulatorRun:
    """Calls in a row on one executor."""

    command: tuple[str, ...]
    process: ProcessResult
    setup: Sequence[str] = ()
    """The runner's options that a single one of the calls needs too."""
    completed: int = 0
    """How many calls gave their outputs."""
    outputs: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """By name, in the package's order, one row for each completed call. A row is flat under a dynamic maximum."""
    pools: Mapping[str, int] = field(default_factory=dict)
    """The bytes that tGetMemoryPlan asked for, as `shared memory`, `PSRAM` and `tables` (which lie in PSRAM too)."""

    @property
    def ran(self) -> bool:
        return self.process.exit_code == 0 and self.completed > 0

    @property
    def reason(self) -> str:
        """Why it failed, in one line that does not depend on where the simulator was built."""
        if self.ran:
            return ""
        if self.process.timed_out:
            return "timeout"
        lines = [" ".join(_SOURCE_FOLDERS.sub("", line).split()) for line in self.process.log.splitlines()]
        said = " / ".join([line for line in lines if line][-3:])[-300:]
        status = "" if self.process.exit_code in (0, 1) else f"exit status {self.process.exit_code}"
        return ": ".join(filter(None, (self.process.signal_name or status, said))) or "no complete output"

    def outputs_of(self, call: int) -> dict[str, NDArray[Any]] | None:
        return {name: rows[call, ...] for name, rows in self.outputs.items()} if call < self.completed else None


class Simulator:
    """One platform's simulator, given a Thinker checkout or its bin folder. Safe to call from several threads."""

    def __init__(self, platform: str, folder: Path) -> None:
        self.platform = platform.lower()
        for candidate in (folder / "bin", folder):
            if (candidate / LIBRARY).is_file():
                self.folder = candidate.resolve()
                return
        raise ToolchainError(
            f"no {self.platform} simulator in {folder}: neither it nor its bin holds {LIBRARY}, "
            "which Thinker's scripts/x86_linux.sh builds"
        )

    def run(
        self,
        package: bytes,
        inputs: Mapping[str, NDArray[Any]],
        feedback: Mapping[str, str] | None = None,
        stream_calls: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        psram_bytes: int | None = None,
        names: Iterable[str] = (),
    ) -> SimulatorRun:
        """Make one call for each row of `inputs`, which have the names and types of `read_interface`.

        `feedback` gives, by an input's name, the output that is fed back into it. Such an input has one row: its first
        value, to which it returns after every `stream_calls` calls. Dynamic axes take their sizes from the arrays.
        `timeout` is the processor time of one call, which gets up to ten times as much while its pools keep changing.
        The run fails if it needs more PSRAM than `psram_bytes`.
        """
        interface, feedback = read_interface(package, names), feedback or {}
        axes = _axis_sizes(interface, inputs)
        calls = _call_count(inputs, feedback)
        setup = [word for name, size in axes.items() for word in ("--axis", name, str(size))]
        setup += [] if psram_bytes is None else ["--psram", str(psram_bytes)]
        options = [*setup, "--calls", str(calls), "--seconds", f"{timeout:g}"]
        options += ["--stream", str(stream_calls)] if stream_calls else []
        input_names, output_names = ([port.name for port in side] for side in (interface.inputs, interface.outputs))
        for fed, kept in feedback.items():
            options += ["--feed", str(input_names.index(fed)), str(output_names.index(kept))]
        command = (sys.executable, "-I", "-S", str(RUNNER), str(self.folder / LIBRARY), "model.pkg", *options)
        with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
            folder = Path(name)
            (folder / "model.pkg").write_bytes(package)
            for index, port in enumerate(interface.inputs):
                inputs[port.name].tofile(folder / f"input{index}.bin")
            libraries = os.pathsep.join(filter(None, (str(self.folder), os.environ.get("LD_LIBRARY_PATH"))))
            environment = {**os.environ, "LD_LIBRARY_PATH": libraries}
            process = run_process(command, folder, (1 + timeout * calls) * _CLOCK_ALLOWANCE, environment)
            self._blame_setup(process)
            status = None if process.exit_code == -signal.SIGPROF else process.exit_code
            process = replace(process, exit_code=status, log=_UNWRITTEN_DUMP.sub("", process.log))
            return _with_results(SimulatorRun(command, process, setup), folder, interface)

    def _blame_setup(self, process: ProcessResult) -> None:
        if (built_for := _OTHER_PLATFORM.search(process.log)) and built_for[1].lower() != self.platform:
            raise ToolchainError(f"the simulator in {self.folder} was built for {built_for[1]}, not {self.platform}")
        if process.exit_code == 127 and (fault := _LINK_FAULT.search(process.log)):
            raise IncompleteSimulatorError(f"the {self.platform} simulator is incomplete: {fault[1] or fault[2]}")


def _call_count(inputs: Mapping[str, NDArray[Any]], feedback: Mapping[str, str]) -> int:
    counts = {len(rows) for name, rows in inputs.items() if name not in feedback} or {1}
    if len(counts) > 1 or 0 in counts:
        raise UsageError(f"the inputs must hold the same number of calls, at least one, and not {sorted(counts)}")
    return counts.pop()


def _axis_sizes(interface: Interface, inputs: Mapping[str, NDArray[Any]]) -> dict[str, int]:
    """Refuse inputs that do not fit the package, and return the size that they give each dynamic axis."""
    if set(inputs) != (names := {port.name for port in interface.inputs}):
        raise UsageError(f"the package takes the inputs {sorted(names)}, not {sorted(inputs)}")
    sizes: dict[str, int] = {}
    for port in interface.inputs:
        dtype, shape = inputs[port.name].dtype, inputs[port.name].shape[1:]
        fits = len(shape) == len(port.shape) and all(
            1 <= size <= limit if axis in port.dynamic_axes else size == limit
            for axis, (size, limit) in enumerate(zip(shape, port.shape, strict=True))
        )
        if not fits or str(dtype) != port.dtype:
            raise UsageError(f"input {port.name!r} must be {port.dtype}{list(port.shape)}, not {dtype}{list(shape)}")
        for axis, name in port.dynamic_axes.items():
            if not name.isidentifier():  # it must not pass for an option
                raise UsageError(f"the dynamic axis {name!r} needs a plain name to be simulated")
            if sizes.setdefault(name, shape[axis]) != shape[axis]:
                raise UsageError(f"the inputs disagree on the size of the dynamic axis {name!r}")
    return sizes


def _with_results(run: SimulatorRun, folder: Path, interface: Interface) -> SimulatorRun:
    """No call counts as completed if an output has another size than the package declares."""
    import numpy as np

    from lnnkb.toolchain.run_package import SUMMARY

    if not (folder / SUMMARY).is_file():
        return run
    summary, outputs = json.loads((folder / SUMMARY).read_bytes()), {}
    for index, (port, size) in enumerate(zip(interface.outputs, summary["output_bytes"], strict=True)):
        if port.dtype not in np.sctypeDict or not size or size % np.dtype(port.dtype).itemsize:
            return run
        count = size // np.dtype(port.dtype).itemsize
        if count != port.size and not interface.dynamic:
            return run
        values = np.fromfile(folder / f"output{index}.bin", port.dtype)
        outputs[port.name] = values.reshape(-1, *(port.shape if count == port.size else [count]))
    pools: Counter[str] = Counter()
    for name, size in summary["pools"]:
        pools[name] += size
    return replace(run, completed=min(map(len, outputs.values())), outputs=outputs, pools=dict(pools))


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
