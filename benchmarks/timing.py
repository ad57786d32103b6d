"""The time estimate against the vendor's tprofile, for each node of the given models."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import lnnkb
from lnnkb.checking import examine_model
from lnnkb.costs.timing import schedule
from lnnkb.engine.settings import Settings
from lnnkb.toolchain.environment import find_packer_python

PLATFORM, TOLERANCE = "arcs", 0.02
LARGEST_COPY, LARGEST_LOAD = 16384, 65536
"""The largest sizes that the vendor measured. Beyond them, tprofile's fitted curves run away."""


def tprofile(model, worker):
    """For each node: its operator, its cycles of computing, loading and preparing, and their sum after overlap."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.onnx").write_bytes(model.read_bytes())
        print(json.dumps([folder, ["-p", PLATFORM]]), file=worker.stdin, flush=True)
        worker.stdout.readline()
        result = Path(folder, "cycles.json")
        return json.loads(result.read_text()) if result.exists() else None


def is_extrapolated(operator, node):
    if operator in ("Reshape", "iqCat"):
        return node.outputs[0].size > LARGEST_COPY
    return any(tensor.constant and tensor.size > LARGEST_LOAD for tensor in node.reads())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help="Exports for arcs. Those that are supported count.")
    parser.add_argument("--toolchain")
    arguments, matrix, python = parser.parse_args(), lnnkb.Matrix(), find_packer_python(None)
    command = [python, Path(__file__).with_name("tprofile_worker.py")]
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    errors, wholes, models, nodes, left_out = defaultdict(list), [], 0, 0, 0
    for path in arguments.models:
        try:
            examination = examine_model(path, Settings(matrix, PLATFORM, arguments.toolchain))
        except lnnkb.LnnkbError:
            continue
        if examination.report.verdict != "supported":
            continue
        ours = schedule(examination.analysis)
        models, nodes, left_out = models + 1, nodes + len(ours.counted), left_out + len(ours.left_out)
        theirs = tprofile(path, worker)
        if ours.left_out or len(theirs or ()) != len(ours.counted):
            print(f"{path.name}: not compared; left out {[node.op_type for node in ours.left_out]}", flush=True)
            continue
        for own, (operator, figures, _) in zip(ours.counted, theirs, strict=True):
            if figures and sum(figures):
                error = (own.compute + own.loading["psram"] + own.processor) / sum(figures) - 1
                beyond = is_extrapolated(operator, own.node) and abs(error) > TOLERANCE
                errors[operator + " (tprofile's curve has run away)" * beyond].append(abs(error))
                if abs(error) > TOLERANCE and not beyond:
                    print(f"{path.name}: {own.node.name} {error:+.1%} {own} {figures}", flush=True)
        if all(figures for _, figures, _ in theirs) and not any(
            is_extrapolated(it[0], own.node) for own, it in zip(ours.counted, theirs, strict=True)
        ):
            wholes.append(abs(sum(it.as_tprofile for it in ours.counted) / sum(total for *_, total in theirs) - 1))
    worker.communicate()
    print(f"{models} models with {nodes} nodes; {left_out} nodes have no estimate")
    for operator, found in sorted({**errors, "whole models": wholes}.items()):
        within = sum(error <= TOLERANCE for error in found)
        print(f"{operator}: {within} of {len(found)} within {TOLERANCE:.0%}; at most {max(found, default=0):.2%}")
    held = [error for operator, found in errors.items() if "(" not in operator for error in found]
    return left_out > 0 or max([*held, *wholes]) > TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
