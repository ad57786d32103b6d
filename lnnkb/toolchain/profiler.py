"""tprofile's estimate of a model's cycles. It reads a graph that the packer writes only in dump mode."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lnnkb.graph.reader import read_graph
from lnnkb.toolchain.process import ProcessResult, run_process
from lnnkb.toolchain.programs import program_environment
from lnnkb.toolchain.screen import screen

if TYPE_CHECKING:
    from onnx import ModelProto

_DUMP = "workspace/model/model.ignore/7_graph_op_split.onnx"
_TABLE, _OWN_LOG = "cycles.csv", "log_onnx_profile.txt"
_ROW = re.compile(r"^.*,(\d+(?:\.\d+)?)(?:,[^,\n]*){3},$", re.MULTILINE)
_UNKNOWN = re.compile(r"Unknown operator type: (\w+)")


@dataclass(frozen=True)
class Profile:
    commands: list[list[str]]
    process: ProcessResult
    table: str = ""
    cycles: int | None = None
    uncounted: list[str] = field(default_factory=list)
    """Operators that tprofile takes to cost nothing, because it does not know them."""


def profile(
    packer: Sequence[str],
    profiler: Sequence[str],
    model: ModelProto,
    platform: str,
    options: Sequence[str],
    timeout: float,
) -> Profile:
    screen(read_graph(model))
    dump = ["-g", "model.onnx", "-o", "dump.pkg", "-d", "True", "-p", platform, *options]
    estimate = ["--input", _DUMP, "--output", _TABLE, "--format", "csv", "--platform", platform]
    commands = [["tpacker", *dump], ["tprofile", *estimate]]
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as name:
        folder = Path(name)
        (folder / "model.onnx").write_bytes(model.SerializeToString())
        # Without a login name the packer fails, but only after it has written the graph.
        done = run_process([*packer, *dump], folder, timeout, program_environment())
        if (folder / _DUMP).is_file():
            done = run_process([*profiler, *estimate], folder, timeout, program_environment())
        table, own_log = (_text(folder / file) for file in (_TABLE, _OWN_LOG))
    if done.exit_code != 0 or not (rows := _ROW.findall(table)):
        return Profile(commands, done)
    return Profile(commands, done, table, round(sum(map(float, rows))), sorted(set(_UNKNOWN.findall(own_log))))


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""
