"""lnnkb beside tpacker and onnx-doctor, each as a whole process, in one run. Prints Markdown."""

import argparse
import compileall
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import lnnkb
from lnnkb.toolchain.environment import find_packer_python

Command = Sequence[str | Path]
LNNKB = Path(sys.executable).with_name("lnnkb")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def run(command: Command, folder: Path, cache: Path) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, "LNNKB_CACHE_DIR": str(cache)},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        errors.seek(0)
        if b"Traceback" in (text := errors.read()) or process.returncode not in (0, 1, 3):
            raise SystemExit(f"{command[0]} failed, so its time would mean nothing:\n{text.decode()}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def medians(commands: Sequence[Command], folder: Path, repeats: int) -> list[float]:
    """The commands take turns, so that a busy moment slows them all. The first round only warms the caches."""
    rounds = [[run(command, folder, folder / "cache").seconds for command in commands] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def _generate(kind: str, path: Path, size: int) -> Path:
    import graphs

    make: Callable[[Path, int], Path] = getattr(graphs, kind)
    return make(path, size)


def generated(kind: str, folder: Path, size: int) -> Path:
    """Built in another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_generate, kind, folder / f"{kind}{size}.onnx", size).result()


def compare(corpus: Path, tpacker: Path, doctor: str, folder: Path, repeats: int) -> None:
    table("Model", "`lnnkb check`", "`lnnkb query`", "tpacker", "onnx-doctor", "check / tpacker")
    for name, chip in (
        ("exports/mobilenetv1_96.arcs.onnx", "arcs"),
        ("vendor-demos/resnet18-12-regular.onnx", "venus"),
    ):
        model = corpus / name
        commands: list[Command] = [
            [LNNKB, "check", model, "-p", chip],
            [LNNKB, "query", "Conv2d", "-p", chip, "--attr", "kernel_shape=7,7"],
            [tpacker, "-g", model, "-p", chip, "-d", "False"],
            [doctor, "check", model],
        ]
        times = medians(commands, folder, repeats)
        row(model.name, *(f"{seconds:.2f} s" for seconds in times), f"{times[0] / times[2]:.2f}")


def scale(corpus: Path, folder: Path, repeats: int) -> None:
    table("Job", "Result")
    small = corpus / "exports/mobilenetv1_96.arcs.onnx"
    cold = [run([LNNKB, "check", small], folder, folder / f"empty{turn}").seconds for turn in range(repeats)]
    row("First run after an install or a record edit", f"{statistics.median(cold):.2f} s")
    manifest = (corpus / "exports/manifest.jsonl").read_text().splitlines()
    models = [corpus / "exports" / json.loads(line)["model"] for line in manifest]
    (batch,) = medians([[LNNKB, "check", *models, "-p", "arcs", "--format", "json"]], folder, 3)
    row(f"All {len(models)} corpus exports in one process", f"{batch:.2f} s")
    for kind in ("chain", "fan"):
        commands = [[LNNKB, "check", generated(kind, folder, count)] for count in (2000, 20000)]
        few, many = medians(commands, folder, 3)
        low, high = (run(command, folder, folder / "cache").peak_bytes / 1e6 for command in commands)
        row(
            f"A {kind} of 2,000 and of 20,000 nodes",
            f"{few:.2f} s and {many:.2f} s ({many / few:.1f}x); {low:.0f} MB and {high:.0f} MB ({high / low:.1f}x)",
        )
    model = generated("heavy", folder, 1024)
    cost, size = run([LNNKB, "check", model], folder, folder / "cache"), model.stat().st_size
    row(f"A model of {size / 1e9:.2f} GB", f"{cost.seconds:.2f} s; peak memory {cost.peak_bytes / size:.2f}x its size")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds exports/ and vendor-demos/")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    packer = find_packer_python(lnnkb.Matrix())
    doctor = shutil.which("onnx-doctor", path=os.pathsep.join((str(LNNKB.parent), *os.get_exec_path())))
    if not packer or not doctor:
        raise SystemExit("tpacker and onnx-doctor are needed; `make benchmark` installs both")
    compileall.compile_dir(Path(lnnkb.__file__).parent, quiet=1)  # as pip does for an installed copy
    print(f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        corpus = arguments.corpus.resolve()
        compare(corpus, packer.with_name("tpacker"), doctor, Path(scratch), arguments.repeats)
        scale(corpus, Path(scratch), arguments.repeats)


if __name__ == "__main__":
    main()
