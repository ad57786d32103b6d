"""The processor time of `lnnkb evaluate` against a plain C loop, and its memory for more and more samples.

It takes a classifier without states that needs no options of the packer, and a test set with `x` and `labels`, as
benchmarks/accuracy.py leaves them. The test set is repeated to each size. The simulator comes from LNNKB_SIMULATORS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import lnnkb
from lnnkb.toolchain.simulator import LIBRARY, find_simulators

LNNKB, LOOP = (sys.executable, "-m", "lnnkb"), Path(__file__).with_name("evaluation_loop.c").resolve()
# A child's peak counts its parent's memory at the fork, so a small program stands between.
PEAK = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr); sys.exit(status)"
)


def measured(*command, given=b""):
    """Its output, its seconds with those of its children, and the megabytes of the largest of them."""
    before = os.times()
    done = subprocess.run([sys.executable, "-S", "-c", PEAK, *command], input=given, capture_output=True, check=True)
    return done.stdout, sum(os.times()[2:4]) - sum(before[2:4]), int(done.stderr.split()[-1]) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--thinker", type=Path, required=True, help="A checkout, for its headers.")
    parser.add_argument("--samples", type=int, nargs="+", default=[2000, 10000])
    arguments = parser.parse_args()
    model, data, headers = arguments.model.resolve(), np.load(arguments.data), arguments.thinker.resolve()
    profile = lnnkb.profile(model)
    (port,), (scores,), simulator = profile.inputs, profile.outputs, find_simulators()[profile.platform].folder
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measured(*LNNKB, "firmware", model, "--name", "model", "--out-dir", "c")
        flags = ["-O2", "-Ic", f"-I{headers / 'executor/include'}", f"-DINPUT_BYTES={port.bytes}"]
        linked = [simulator / LIBRARY, f"-Wl,-rpath,{simulator},--allow-shlib-undefined,--no-as-needed", "-lm"]
        measured("cc", *flags, f"-DOUTPUT_BYTES={scores.bytes}", "c/model.c", LOOP, *linked, "-o", "loop")
        print("| Samples | C loop | `evaluate` | Ratio | Memory beside the data |\n|--:|--:|--:|--:|--:|")
        for count in arguments.samples:
            x, labels = (np.resize(data[name], (count, *data[name].shape[1:])) for name in ("x", "labels"))
            np.savez("test.npz", x=x, labels=labels)
            steps = np.floor(x * port.scale + 0.5).clip(-128, 127).astype(np.int8)
            outputs, plain, _ = measured("./loop", "c/model.pkg", given=steps.tobytes())
            said, seconds, peak = measured(*LNNKB, "evaluate", model, "--data", "test.npz", "--format", "json")
            result, chosen = json.loads(said), np.frombuffer(outputs, np.int8).reshape(count, -1).argmax(1)
            assert (result["computed_by"], result["accuracy"]) == ("simulator", (chosen == labels).mean())
            beside = peak - x.nbytes / (1 << 20)
            print(
                f"| {count:,} | {plain:.1f} s | {seconds:.1f} s | {seconds / plain:.2f} | {beside:.0f} MB |", flush=True
            )


if __name__ == "__main__":
    main()
