"""Holds `lnnkb firmware`, and the predicted pools, against the x86 runtime.

    python benchmarks/firmware.py FOLDER... --thinker CHECKOUT [--python PACKER] [--cross COMMAND]

Each folder has a manifest, as for benchmarks/costs.py. The simulators come from LNNKB_SIMULATORS, and must be of the
packer's release. Every package's pools are compared with tGetMemoryPlan's. Of supported models, the C is compiled
without warnings, run in fenced pools, and run again with a damaged package.
"""

import argparse
import ctypes
import json
import shlex
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from lnnkb.checking import check_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.engine.state import parse_states
from lnnkb.firmware.handoff import hand_off, objections
from lnnkb.gate.flow import run_gate
from lnnkb.gate.tools import open_tools
from lnnkb.records.matrix import Matrix
from lnnkb.render.firmware import files
from lnnkb.toolchain import run_package
from lnnkb.toolchain.simulator import LIBRARY

BOARD = Path(__file__).with_name("firmware_board.c")
STRICT = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror"]


def asked_pools(simulator, package):
    """Shared memory and PSRAM, with the parameters where the packer planned them."""
    library = run_package._load(str(simulator.folder / LIBRARY))
    plan, count = (run_package._Memory * 16)(), ctypes.c_int32()
    assert not library.tGetMemoryPlan(plan, ctypes.byref(count), package, ctypes.c_uint64(len(package)))
    return tuple(sum(block.size for block in plan[: count.value] if block.device == memory) for memory in (2, 1))


def try_firmware(handoff, simulator, job):
    """Gives what went wrong, if anything did."""
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command):
            return subprocess.run(command, cwd=scratch, capture_output=True, text=True, timeout=300, check=False)

        for name, content in files(handoff).items():
            Path(scratch, name).write_bytes(content)
        flags = [*STRICT, "-I.", f"-I{job.thinker / 'executor/include'}"]
        linked = [simulator.folder / LIBRARY, f"-Wl,-rpath,{simulator.folder}", "-Wl,--allow-shlib-undefined"]
        builds = [["cc", *flags, "model.c", BOARD, *linked, "-Wl,--no-as-needed", "-lm", "-o", "board"]]
        builds += [[*shlex.split(job.cross), *flags, "-c", "model.c"]] if job.cross else []
        for command in (*builds, ["./board", "model.pkg"]):
            if (done := run(*command)).returncode:
                return f"{command[0]} gave {done.returncode}: {done.stdout}{done.stderr}"
        for offset in (20, len(handoff.package) // 2):
            if "result=damaged-package" not in run("./board", "model.pkg", str(offset)).stdout:
                return f"damage at byte {offset} was missed"
    return ""


def measure(path, settings, tools, job, counts):
    report, simulator = check_model(path, settings), tools.simulators[settings.platform]
    if not job.no_pools and (use := report.memory):
        package = tools.packer.pack(path, settings.platform, settings.options.arguments(), tools.seconds).package
        if package:
            predicted = use.share_mem_bytes, use.psram_bytes + use.simulator_table_bytes
            counts["packages"] += 1
            counts["with equal pools"] += predicted == (asked := asked_pools(simulator, package))
            if predicted != asked:
                print(f"{path}: predicted {predicted}, asked {asked}")
    if report.verdict != "supported" or counts[f"firmware for {settings.platform}"] >= job.most:
        return
    gate, attempt, _ = run_gate(path, settings, replace(tools, simulators={}) if job.reference else tools, ())
    if reasons := objections(gate):
        print(f"{path}: refused: {reasons[0]}")
        return
    handoff = hand_off("model", gate, attempt, settings, None)
    fault = try_firmware(handoff, simulator, job)
    counts[f"firmware for {settings.platform}"] += 1
    counts.update({"right": not fault, "streaming": bool(handoff.ports.states), "dynamic": bool(handoff.ports.axes)})
    if fault:
        print(f"{path}: {fault}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--manifest", default="manifest.jsonl")
    parser.add_argument("--thinker", type=Path, required=True, help="a checkout, for its headers")
    parser.add_argument("--python", type=Path, help="the packer's")
    parser.add_argument("--cross", help="a compiler for the chip, with its flags")
    parser.add_argument("--most", type=int, default=1000, help="how much firmware to try for each platform")
    parser.add_argument("--no-pools", action="store_true", help="try only the firmware")
    parser.add_argument("--reference", action="store_true", help="write the firmware as if there were no simulator")
    job, matrix, counts = parser.parse_args(), Matrix(), Counter()
    with open_tools(matrix, job.python) as tools:
        tools.validator = None
        for folder in job.folders:
            for row in map(json.loads, (folder / job.manifest).read_text().splitlines()):
                if row["packs"] and row["platform"] in tools.simulators:
                    options, states = PackerOptions.parse(row["args"]), parse_states(row.get("states", ()))
                    settings = Settings(matrix, row["platform"], tools.version, options=options, states=states)
                    measure(folder / row["model"], settings, tools, job, counts)
    print(", ".join(f"{name}: {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
