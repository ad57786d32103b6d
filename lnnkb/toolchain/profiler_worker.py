"""Runs in the packer's environment: tprofile, one node at a time.

Its command stops at the first node that it cannot do, and counts nothing for an operator that it does not know.
Here each such node is written down as having no figure, and the others keep theirs.
"""

import argparse
import contextlib
import importlib
import json
import logging
import sys
from pathlib import Path
from typing import Any


class _Complaints(logging.Handler):
    """Notices tprofile saying that it gives up on a node."""

    heard = False

    def emit(self, record: logging.LogRecord) -> None:
        self.heard |= record.levelno >= logging.ERROR or "Assuming 0 cycles" in record.getMessage()


def main() -> None:
    sys.path.pop(0)  # this file's neighbours must not shadow the vendor's imports
    graph, result = sys.argv[1:]
    logging.getLogger().addHandler(complaints := _Complaints())
    profiler = importlib.import_module("tprofile.src.onnx_profile").ONNXProfile()
    find_tensor, estimate_node = profiler._get_value_info_byname, profiler._estimate_op_cycles
    nodes: list[tuple[str, bool]] = []

    def tensor_or_none(*arguments: Any) -> Any:
        with contextlib.suppress(ValueError):
            return find_tensor(*arguments)

    def estimate_or_skip(node: Any, *tensors: Any) -> Any:
        name, complaints.heard = node.name, False  # tprofile appends to the name
        try:
            cycles = estimate_node(node, *tensors)
        except Exception:
            cycles = None
        nodes.append((name, counted := cycles is not None and not complaints.heard))
        return cycles if counted else (0, 0)

    profiler._get_value_info_byname, profiler._estimate_op_cycles = tensor_or_none, estimate_or_skip
    rows = profiler.estimate(argparse.Namespace(input=graph, asynchro=True))
    found = [(name, round(row[1]) if counted else None) for (name, counted), row in zip(nodes, rows, strict=True)]
    Path(result).write_text(json.dumps(found), "utf-8")


if __name__ == "__main__":
    main()
