"""How many refused exports the real packer accepts after `lnnkb fix`, and whether fix's own word on that holds.

The folder has a manifest.jsonl with `model`, `platform`, `args` and `packs`. Given simulators, each repaired model that
packs is also run, and its values are compared with the reference's for the original.
"""

import argparse
import json
import sys
import time
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import onnx

import lnnkb
from lnnkb.evidence.simulate import simulate
from lnnkb.toolchain.environment import open_packer
from lnnkb.toolchain.simulator import IncompleteSimulatorError, find_simulators


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--min", type=int, default=0, help="Fail if fewer refused models pack afterwards.")
    parser.add_argument("--only", default="*", metavar="GLOB", help="Only the models of such names.")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="Only every Nth model.")
    parser.add_argument("--which", choices=("refused", "packing", "all"), default="all")
    parser.add_argument("--simulator", action="append", default=[], metavar="PLATFORM=DIR")
    parser.add_argument(
        "--python", type=Path, help="The packer's. Another release has its verdicts in its own manifest."
    )
    parser.add_argument("--manifest", default="manifest.jsonl")
    parser.add_argument("--approximate", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="A line for each model.")
    arguments = parser.parse_args()

    matrix, simulators = lnnkb.Matrix(), find_simulators(arguments.simulator)
    entries = [json.loads(line) for line in (arguments.folder / arguments.manifest).read_text().splitlines()]
    entries = [
        entry
        for entry in entries
        if fnmatch(entry["model"], arguments.only)
        and not matrix.platform(entry["platform"]).without_runtime
        and arguments.which in ("all", group_of(entry))
    ]
    counts, faults = Counter(), []
    with open_packer(matrix, arguments.python) as packer:
        release = matrix.release_of_packer(packer.digest, packer.version)
        for entry in entries[:: arguments.every]:
            outcomes, found, line = measure(entry, arguments, packer, release, simulators)
            counts.update(f"{group_of(entry)}: {outcome}" for outcome in outcomes)
            faults += [f"{entry['model']}: {fault}" for fault in found]
            if arguments.verbose:
                print(entry["model"], *outcomes[1:], line, sep=" | ", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{count:5} {name}")
    if counts["refused: packs after fix"] < arguments.min:
        faults.append(f"fewer than {arguments.min} refused models pack")
    print("\n".join(faults) or "No faults.")
    sys.exit(bool(faults))


def group_of(entry):
    return "packing" if entry.get("packs", True) else "refused"


def measure(entry, arguments, packer, release, simulators):
    """What became of one model, what is wrong with that, and a line on it."""
    path, platform = arguments.folder / entry["model"], entry["platform"]
    asked = {"toolchain": release, "approximate": arguments.approximate}
    started = time.process_time()
    fix = lnnkb.fix(path, platform, options=entry["args"], **asked)
    line = f"{time.process_time() - started:.1f} s | {' '.join(it.repair for it in fix.applied)}"
    line += f" | left: {' '.join(dict.fromkeys(finding.rule for finding in fix.remaining))}"
    outcomes, faults, original = ["models"], [], onnx.load(path)
    if fix.applied:
        again = lnnkb.fix(fix.model, platform, options=fix.tpacker_args, **asked)
        if again.applied or again.model != fix.model or again.tpacker_args != fix.tpacker_args:
            faults.append("a second fix changes it again")
        if not lnnkb.check(path, platform, options=entry["args"], toolchain=asked["toolchain"]).findings:
            faults.append("it was changed though nothing was wrong")
        if entry.get("simulator") == "match":
            outcomes.append("changed, though the manifest says it matched")
    elif fix.model != original:
        faults.append("it was changed without a repair")
    if fix.report.errors("pack") or (entry.get("packs", True) and not fix.applied):
        return [*outcomes, "still blocked" if fix.report.errors("pack") else "unchanged"], faults, line
    packed = packer.pack(fix.model, platform, fix.tpacker_args, 120)
    if not packed.packed:
        return outcomes, [*faults, f"no pack blocker is reported, but: {packed.reason}"], line
    outcomes.append("packs after fix")
    if platform in simulators:
        is_exact = all(it.grade == "exact" for it in fix.applied)
        try:
            ran = simulate(original if is_exact else fix.model, packed, simulators[platform], seeds=(0,))
        except IncompleteSimulatorError:
            return [*outcomes, "cannot be simulated"], faults, line
        outcomes.append(f"called {fix.report.verdict}, simulator: {ran.outcome}")
        if ran.outcome in ("fails", "mismatch") and fix.report.verdict == "supported":
            faults.append(f"it is called supported, but the simulator {ran.outcome}: {ran.detail}")
        line += f" | {ran.detail}"
    return outcomes, faults, line


if __name__ == "__main__":
    main()
