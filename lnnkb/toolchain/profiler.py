"""tprofile's estimate of each node's cycles. It reads a graph that the packer writes only in dump mode."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lnnkb.graph.reader import read_graph
from lnnkb.toolchain.process import ProcessResult, run_process
from lnnkb.toolchain.programs import program_environment, start_code
from lnnkb.toolchain.screen import screen

if TYPE_CHECKING:
    from onnx import ModelProto

_DUMP = "workspace/model/model.ignore/7_graph_op_split.onnx"
_RESULT = "cycles.json"


@dataclass(frozen=True)
class ProfilerRun:
    commands: list[list[str]]
    process: ProcessResult
    """The last that ran."""
    dumped: bool
    cycles: list[tuple[str, int | None]] | None
    """For each of the packer's nodes; None for one that tprofile cannot do."""


def run_profiler(python: Path, model: ModelProto, platform: str, options: Sequence[str], timeout: float) -> ProfilerRun:
    """`python` is the packer's."""
    screen(read_graph(model))
    dump = ["-g", "model.onnx", "-o", "dump.pkg", "-d", "True", "-p", platform, *options]
    estimate = [str(python), str(Path(__file__).with_name("profiler_worker.py")), _DUMP, _RESULT]
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
        folder = Path(name)
        (folder / "model.onnx").write_bytes(model.SerializeToString())
        # Without a login name the packer fails, but only after it has written the graph.
        done = run_process([str(python), "-c", start_code("tpacker"), *dump], folder, timeout, program_environment())
        if dumped := (folder / _DUMP).is_file():
            done = run_process(estimate, folder, timeout, program_environment())
        found = json.loads((folder / _RESULT).read_bytes()) if dumped and done.exit_code == 0 else None
    return ProfilerRun([["tpacker", *dump], *[estimate] * dumped], done, dumped, found and list(map(tuple, found)))
