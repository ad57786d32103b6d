"""An installed lnnkb beside tpacker and onnx-doctor, each as a whole process, in one run. Prints Markdown."""

import argparse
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
CHECKOUT = Path(__file__).resolve().parents[1]
EXAMPLE = CHECKOUT / "examples/keyword_spotter.onnx"
IN_CORPUS = (("exports/mobilenetv1_96.arcs.onnx", "arcs"), ("vendor-demos/resnet18-12-regular.onnx", "venus"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_bytes / 1e6:.0f} MB"


@dataclass
class Bench:
    corpus: Path | None
    folder: Path
    repeats: int
    quick: bool
    processor_time: bool

    def lnnkb(self, *arguments: str | Path, copy: Path | None = None) -> Command:
        """The installed copy, or that in another folder."""
        settings = (f"PYTHONPATH={copy or self.folder / 'installed'}", f"LNNKB_CACHE_DIR={self.folder / 'cache'}")
        return ["env", *settings, sys.executable, "-m", "lnnkb", *arguments]

    def run(self, command: Command) -> Cost:
        start = time.perf_counter()
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
            errors.seek(0)
            if b"Traceback" in (text := errors.read()) or process.returncode not in (0, 1, 3):
                raise SystemExit(f"{command} failed, so its time would mean nothing:\n{text.decode()}")
        seconds = usage.ru_utime + usage.ru_stime if self.processor_time else seconds
        return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))

    def medians(self, commands: Sequence[Command]) -> list[float]:
        """The commands take turns, so that a busy moment slows them all. The first round only warms the caches."""
        rounds = [[self.run(command).seconds for command in commands] for _ in range(self.repeats + 1)]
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


def install(bench: Bench) -> None:
    """From a wheel, as users get it. Its libraries are this environment's."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    subprocess.run([*pip, "--target", bench.folder / "installed", CHECKOUT], check=True)


def first_run(bench: Bench) -> None:
    command = bench.lnnkb("check", EXAMPLE)
    first, (later,) = bench.run(command).seconds, bench.medians([command])
    row("The first check after an install, and a later one", f"{first:.2f} s and {later:.2f} s ({first / later:.1f}x)")


def compare(bench: Bench, tpacker: Path, doctor: str | None) -> None:
    table("Model", "`lnnkb check`", "`lnnkb query`", "tpacker", *["onnx-doctor"] * bool(doctor), "check / tpacker")
    for model, chip in [(EXAMPLE, "arcs"), *((bench.corpus / name, chip) for name, chip in IN_CORPUS if bench.corpus)]:
        commands: list[Command] = [
            bench.lnnkb("check", model, "-p", chip),
            bench.lnnkb("query", "Conv2d", "-p", chip, "--attr", "kernel_shape=7,7"),
            [tpacker, "-g", model, "-p", chip, "-d", "False"],
        ]
        times = bench.medians([*commands, [doctor, "check", model]] if doctor else commands)
        row(model.name, *(f"{seconds:.2f} s" for seconds in times), f"{times[0] / times[2]:.3f}")


def scale(bench: Bench, baseline: Path | None) -> None:
    if bench.corpus:
        manifest = (bench.corpus / "exports/manifest.jsonl").read_text().splitlines()
        models = [bench.corpus / "exports" / json.loads(line)["model"] for line in manifest]
        row(f"All {len(models)} corpus exports in one process", bench.run(bench.lnnkb("check", *models, "-p", "arcs")))
    if baseline:
        bench.run(bench.lnnkb("check", EXAMPLE, copy=baseline))  # to fill its cache
    for kind, name in (("chain", "A chain"), ("fan", "A fan"), ("varied", "A chain with no two layers alike")):
        small, large = (generated(kind, bench.folder, count) for count in (2000, 20000))
        few, many = (bench.run(bench.lnnkb("check", model)) for model in (small, large))
        result = f"{few}; {many} ({many.seconds / few.seconds:.1f}x the time)"
        if baseline and not (bench.quick and kind == "varied"):
            before = bench.run(bench.lnnkb("check", large, copy=baseline)).seconds
            result += f"; {many.seconds / before:.2f} of the baseline's {before:.2f} s"
        row(f"{name}, of 2,000 and of 20,000 nodes", result)
    model = generated("heavy", bench.folder, 256 if bench.quick else 1024)
    cost, size = bench.run(bench.lnnkb("check", model)), model.stat().st_size
    row(f"A model of {size / 1e9:.2f} GB", f"{cost} ({cost.peak_bytes / size:.1f}x its size)")


def repairs(bench: Bench) -> None:
    def fix(model: Path) -> Cost:
        return bench.run(bench.lnnkb("fix", model, "-o", "fixed.onnx", "--force"))

    for name in ("k7_1024.onnx", "fix_wide.onnx"):
        row(f"`fix` on {name}", fix(bench.corpus.parent / "cases" / name))
    costs = [fix(model) for model in sorted((bench.corpus / "published").glob("*.onnx"))]
    worst = Cost(max(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))
    row(f"`fix` on each of {len(costs)} published networks, at most", worst)


def repair_growth(bench: Bench) -> None:
    def fix(kind: str, count: int) -> Cost:
        return bench.run(bench.lnnkb("fix", generated(kind, bench.folder, count), "-o", "fixed.onnx", "--force"))

    costs = {count: fix("wide_kernels", count) for count in (100, 300, 1000)}
    shown = (f"{cost} ({1000 * cost.seconds / count:.1f} ms a layer)" for count, cost in costs.items())
    row("`fix` on 100, 300 and 1,000 layers of 7x7, all of which it repairs", "; ".join(shown))
    row("`fix` on 1,000 wider ones, whose repairs would overflow PSRAM", fix("overgrown", 1000))


def bundle(bench: Bench, python: Path) -> None:
    model = generated("refused", bench.folder, 64)
    cost = bench.run(bench.lnnkb("bundle", model, "-o", "bundle", "--redact", "--search", "0", "--python", python))
    size = model.stat().st_size
    row(f"`bundle --redact` on {size / 1e6:.0f} MB, kept whole", f"{cost} ({cost.peak_bytes / size:.1f}x its size)")


def main() -> None:
    parts = ("compare", "scale", "fix", "growth", "bundle")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", type=Path, nargs="?", help="holds exports/, published/ and vendor-demos/; cases/ lies beside it"
    )
    parser.add_argument("--repeats", type=int, help="rounds for a median: 7, or 3 with --quick")
    parser.add_argument("--quick", action="store_true", help="fewer rounds, a smaller heavy model, and no onnx-doctor")
    parser.add_argument("--processor-time", action="store_true", help="in place of wall time, for a busy computer")
    parser.add_argument("--baseline", type=Path, help="a checkout of another commit, to hold the large graphs against")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    packer = find_packer_python(lnnkb.Matrix())
    programs = os.pathsep.join((str(Path(sys.executable).parent), *os.get_exec_path()))
    doctor = None if given.quick else shutil.which("onnx-doctor", path=programs)
    if not packer or not (doctor or given.quick):
        raise SystemExit("tpacker and onnx-doctor are needed; `make benchmark` installs both")
    print(f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        repeats = given.repeats or (3 if given.quick else 7)
        bench = Bench(
            given.corpus and given.corpus.resolve(), Path(scratch), repeats, given.quick, given.processor_time
        )
        install(bench)
        table("Job", "Result")
        first_run(bench)
        if "scale" in given.only:
            scale(bench, given.baseline and given.baseline.resolve())
        if "fix" in given.only and bench.corpus:
            repairs(bench)
        if "growth" in given.only:
            repair_growth(bench)
        if "bundle" in given.only:
            bundle(bench, packer)
        if "compare" in given.only:
            compare(bench, packer.with_name("tpacker"), doctor)


if __name__ == "__main__":
    main()
