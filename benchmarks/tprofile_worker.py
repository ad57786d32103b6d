"""Runs in the packer's environment: packs a model, and prints tprofile's cycles for each node that it can count."""

import argparse
import contextlib
import io
import json
import logging
import subprocess
import sys
from pathlib import Path

from tprofile.src.onnx_profile import ONNXProfile


class Complaints(logging.Handler):
    """Notices tprofile saying that it gives up on a node."""

    heard = False

    def emit(self, record):
        self.heard |= record.levelno >= logging.ERROR or "Assuming 0 cycles" in record.getMessage()


class OneInput(list):
    """tprofile wants a linear layer to have one input, and then reads three. It takes the first for a matrix."""

    def __len__(self):
        return 1


def main():
    packer = [Path(sys.executable).with_name("tpacker"), "-g", "model.onnx", "-o", "model.pkg", "-d", "True"]
    subprocess.run([*packer, *sys.argv[1:]], capture_output=True, check=False)
    logging.getLogger().addHandler(complaints := Complaints())
    profiler, nodes = ONNXProfile(), []
    find_tensor, estimate_node = profiler._get_value_info_byname, profiler._estimate_op_cycles

    def tensor_or_none(*arguments):
        with contextlib.suppress(ValueError):
            return find_tensor(*arguments)

    def estimate_or_skip(node, inputs, outputs):
        complaints.heard, cycles = False, None
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            is_matrix = node.op_type == "LinearInt" and len(inputs[0].shape) == 2
            cycles = estimate_node(node, OneInput(inputs) if is_matrix else inputs, outputs)
        nodes.append((node.op_type, [*cycles, 0][:3] if cycles and not complaints.heard else None))
        return cycles or (0, 0)

    profiler._get_value_info_byname, profiler._estimate_op_cycles = tensor_or_none, estimate_or_skip
    graph = "workspace/model/model.ignore/7_graph_op_split.onnx"
    rows = profiler.estimate(argparse.Namespace(input=graph, asynchro=True))
    print(json.dumps([(*node, float(row[1])) for node, row in zip(nodes, rows, strict=True)]))


if __name__ == "__main__":
    main()
