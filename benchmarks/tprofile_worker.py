"""Runs in the packer's environment: packs each model, and writes tprofile's cycles for the nodes that it can count."""

import argparse
import contextlib
import json
import logging
import os
import sys
from importlib.metadata import entry_points
from pathlib import Path

from tprofile.src.onnx_profile import ONNXProfile

TPACKER = entry_points(group="console_scripts")["tpacker"].load()


class Complaints(logging.Handler):
    """Notices tprofile saying that it gives up on a node."""

    heard = False

    def emit(self, record):
        self.heard |= record.levelno >= logging.ERROR or "Assuming 0 cycles" in record.getMessage()


class OneInput(list):
    """tprofile wants a linear layer to have one input, and then reads three. It takes the first for a matrix."""

    def __len__(self):
        return 1


def compare(options):
    sys.argv = ["tpacker", "-g", "model.onnx", "-o", "model.pkg", "-d", "True", *options]
    with contextlib.suppress(Exception, SystemExit):  # without a login name it fails, but after writing the graph
        TPACKER()
    logging.getLogger().addHandler(complaints := Complaints())
    profiler, nodes = ONNXProfile(), []
    find_tensor, estimate_node = profiler._get_value_info_byname, profiler._estimate_op_cycles

    def tensor_or_none(*arguments):
        with contextlib.suppress(ValueError):
            return find_tensor(*arguments)

    def estimate_or_skip(node, inputs, outputs):
        complaints.heard, cycles = False, None
        with contextlib.suppress(Exception):
            is_matrix = node.op_type == "LinearInt" and len(inputs[0].shape) == 2
            cycles = estimate_node(node, OneInput(inputs) if is_matrix else inputs, outputs)
        nodes.append((node.op_type, [*cycles, 0][:3] if cycles and not complaints.heard else None))
        return cycles or (0, 0)

    profiler._get_value_info_byname, profiler._estimate_op_cycles = tensor_or_none, estimate_or_skip
    graph = "workspace/model/model.ignore/7_graph_op_split.onnx"
    rows = profiler.estimate(argparse.Namespace(input=graph, asynchro=True))
    found = [(*node, float(row[1])) for node, row in zip(nodes, rows, strict=True)]
    Path("cycles.json").write_text(json.dumps(found))


def main():
    """Each model gets a fork, since the packer keeps state and takes long to import."""
    for folder, options in map(json.loads, sys.stdin):
        if not os.fork():
            os.chdir(folder)
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            try:
                compare(options)
            finally:
                os._exit(0)
        os.wait()
        print(flush=True)


if __name__ == "__main__":
    main()
