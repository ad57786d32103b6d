"""The time estimate against the vendor's tprofile, for each node of the models in some folders that run on arcs."""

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


def tprofile(model, options, python):
    """For each node: its operator, its cycles of computing, loading and preparing, and their sum after overlap."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.onnx").write_bytes(model.SerializeToString())
        command = [python, Path(__file__).with_name("tprofile_worker.py").resolve(), "-p", PLATFORM, *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else None


def is_extrapolated(operator, node):
    if operator in ("Reshape", "iqCat"):
        return node.outputs[0].size > LARGEST_COPY
    return any(tensor.constant and tensor.size > LARGEST_LOAD for tensor in node.reads())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help="Exports for arcs. Each is repaired first.")
    parser.add_argument("--toolchain")
    arguments, matrix, python = parser.parse_args(), lnnkb.Matrix(), find_packer_python(None)
    errors, wholes, models, nodes, left_out = defaultdict(list), [], 0, 0, 0
    for path in arguments.models:
        try:
            fix = lnnkb.fix(path, PLATFORM, toolchain=arguments.toolchain, matrix=matrix)
        except lnnkb.LnnkbError:
            continue
        if fix.report.verdict != "supported":
            continue
        settings = Settings(matrix, PLATFORM, arguments.toolchain, options=fix.options)
        ours = schedule(examine_model(fix.model, settings).analysis)
        models, nodes, left_out = models + 1, nodes + len(ours.counted), left_out + len(ours.left_out)
        theirs = tprofile(fix.model, fix.tpacker_args, python)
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
    print(f"{models} models with {nodes} nodes; {left_out} nodes have no estimate")
    for operator, found in sorted({**errors, "whole models": wholes}.items()):
        within = sum(error <= TOLERANCE for error in found)
        print(f"{operator}: {within} of {len(found)} within {TOLERANCE:.0%}; at most {max(found, default=0):.2%}")
    held = [error for operator, found in errors.items() if "(" not in operator for error in found]
    return left_out > 0 or max([*held, *wholes]) > TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
