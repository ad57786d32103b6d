"""Tries the probes of the adaptations with the real toolchain, as they are and once adapted, and stores what happened.

Run it in Linger's environment. It writes matrix/trials/adaptations.json, from which each adaptation has its evidence.
"""

import argparse
import json
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

import linger
import torch
from deployment import Toolchain, add_toolchain_options, enliven
from probe_modules import ProbeModule

import lnnkb.torch
from lnnkb.files import write_atomically
from lnnkb.records.terms import EVIDENCE_VERSION

TRIALS = Path(__file__).parents[1] / "matrix" / "trials" / "adaptations.json"
KEY = ("adaptation", "probe", "release", "platform")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_toolchain_options(parser)
    parser.add_argument("only", nargs="*", default=["*"], metavar="GLOB", help="Only the adaptations of such names.")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    with Toolchain(arguments) as toolchain:
        records = [
            it
            for it in toolchain.matrix.adaptations
            if it.function and any(fnmatch(it.adaptation, at) for at in arguments.only)
        ]
        for record, platform in product(records, toolchain.simulators):
            probes = (probe for probe in record.probes if platform in (probe.platforms or [platform]))
            trials = [run_trial(record, probe, platform, toolchain) for probe in probes]
            store(list(filter(None, trials)), (record.adaptation, toolchain.release, platform))


def store(trials, replaced):
    """After each adaptation, so that a run which is ended loses little."""
    stored = json.loads(TRIALS.read_text())["trials"] if TRIALS.exists() else []
    trials += [old for old in stored if (old["adaptation"], old["release"], old["platform"]) != replaced]
    lines = ",\n".join(json.dumps(trial) for trial in sorted(trials, key=lambda trial: [trial[name] for name in KEY]))
    TRIALS.parent.mkdir(exist_ok=True)
    write_atomically(TRIALS, f'{{"format_version": {EVIDENCE_VERSION}, "trials": [\n{lines}\n]}}\n'.encode())


def run_trial(record, probe, platform, toolchain):
    """None where the records do not call for the adaptation, or the simulator cannot tell."""
    torch.manual_seed(0)
    model, name = ProbeModule(probe), f"{record.adaptation}.{probe.id}"
    enliven(model, model.sample)
    asked = {"retrain": [record.adaptation], "toolchain": toolchain.release, "matrix": toolchain.matrix}
    adapted = lnnkb.torch.adapt(model, model.sample(1), platform, **asked)
    if record.adaptation not in (made := [change.adaptation for change in adapted.changes]):
        print(f"{name} on {platform}: not called for; the changes are {made}", *adapted.notes, flush=True)
        return None
    before = toolchain.deploy(name, model, model.sample, platform, repair=False)
    after = toolchain.deploy(f"{name}.adapted", adapted.model, model.sample, platform)
    print(
        f"{name} on {platform}: {before.name} ({before.detail[:80]}), then {after.name} ({after.detail})",
        *after.repairs,
    )
    if after.name == "unproven":
        return None
    trial = dict(zip(KEY, (record.adaptation, probe.id, toolchain.release, platform), strict=True))
    outcomes = {"before": "packed" if before.packs_unfixed else before.name, "after": after.name}
    return {**trial, "linger": linger.__version__, "digest": record.digest, **outcomes}


if __name__ == "__main__":
    main()
