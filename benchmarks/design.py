"""Takes random requirements through `lnnkb design`, and each first candidate through the real toolchain.

Needs Linger, the packer, and a simulator for each chip, which LNNKB_SIMULATORS names.
"""

import argparse
import json
import math
import random
import resource
import runpy
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from click.testing import CliRunner
from deployment import enliven, tensors_in

import lnnkb
import lnnkb.torch
from lnnkb.cli.main import cli
from lnnkb.engine.tables import table_bytes
from lnnkb.toolchain.package_memory import read_memory

CHIPS = ("arcs", "LS2682", "LS2684L0U", "venus", "venus", "CSK6011A", "venusa", "venusa", "CSK7004J8U")
SAMPLES, CALLS, MOST_CHECKS = 4, 4, 100
# By family: how to draw an input, the most classes, and the range of a budget of MACs.
FAMILIES = {
    "keyword-spotting": (lambda it: (1, 1, it.randint(20, 101), it.choice((10, 13, 32, 40, 64))), 40, (5e4, 1e8)),
    "streaming-keyword-spotting": (lambda it: (1, it.choice((13, 40, 64, 80, 120, 257))), 40, (1e3, 1e6)),
    "denoising": (lambda it: (1, it.choice((22, 64, 129, 161, 257))), 0, (2e3, 2e6)),
    "image-classification": (lambda it: (1, it.choice((1, 3)), *_sides(it, 24, 224)), 200, (2e5, 2e8)),
    "detection": (lambda it: (1, it.choice((1, 3)), *_sides(it, 48, 320)), 20, (5e5, 2e8)),
}


def _sides(chance, least, most):
    height = chance.randint(least, most)
    return chance.choice(((height, chance.randint(least, most)), (height // 8 * 8,) * 2))


def requirements(number, seed):
    """The family, the options that describe the task, and those that later commands take too."""
    chance = random.Random(f"{seed}/{number}")
    family = list(FAMILIES)[number % len(FAMILIES)]
    shape, most_classes, macs = FAMILIES[family]
    chip = "mars" if chance.random() < 0.03 else chance.choice(CHIPS)
    task = ["--input", ",".join(map(str, shape(chance)))]
    task += ["--classes", chance.randint(2, most_classes)] if most_classes else []

    def between(low, high):
        return round(math.exp(chance.uniform(math.log(low), math.log(high))))

    budgets = [
        ["--max-macs", between(*macs)],
        ["--max-share-mem", f"{between(8, 380)}KB"],
        ["--max-psram", f"{between(12, 1500)}KB"],
    ]
    if chip.startswith(("arcs", "LS")):
        budgets += [["--budget", "arcs-sdk"], ["--max-time", f"{between(200, 30000)}us"]]
    chosen = chance.sample(budgets, chance.choice((0, 1, 1, 1, 1, 2, 2)))
    return family, task, ["-p", chip, *(word for budget in chosen for word in budget)]


def command(*words):
    """In this process. Gives the exit status, and the JSON."""
    done = CliRunner().invoke(cli, [*map(str, words), "--format", "json"])
    if not done.stdout:
        raise RuntimeError(f"lnnkb {words[0]}: {done.stderr.strip() or done.exception!r}")
    return done.exit_code, json.loads(done.stdout)


def timed(*words):
    """As a user starts it. Gives the seconds of CPU, and the JSON."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([sys.executable, "-m", "lnnkb", *map(str, words), "--format", "json"], capture_output=True)
    if not done.stdout:
        raise RuntimeError(f"lnnkb {words[0]}: {done.stderr.decode().strip()}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, json.loads(done.stdout)


def load(file):
    """The module, its example as a tuple, and its states."""
    names = runpy.run_path(str(file))
    model, example = names["build"]()
    return model, example if isinstance(example, tuple) else (example,), names.get("STATES")


def repaired(export, candidate, shared):
    """As the candidate's file says. Gives the model, and the options for all later commands."""
    fixed = export.with_name("fixed.onnx")
    _, fix = command("fix", export, "-o", fixed, "--force", "--no-project", *shared, *candidate["packer_options"])
    return fixed if fixed.exists() else export, ["--no-project", *shared, *fix["tpacker_args"]]


def export_with_random_weights(file, proposal, folder):
    """Also writes what Linger's own forward pass gives, for the gate to hold the simulator against."""
    torch.manual_seed(0)
    model, example, states = load(file)
    chip, toolchain = proposal["part"] or proposal["platform"], proposal["toolchain"]
    enliven(model, lambda batch: tuple(torch.randn(batch, *x.shape[1:]) for x in example))
    batch = torch.randn(SAMPLES, *example[0].shape[1:])
    data = [[torch.randn_like(batch) for _ in range(CALLS)]] if states else [batch]
    quantized = lnnkb.torch.quantize(model, example, chip, data=data, states=states, toolchain=toolchain)
    quantized.export(folder / "model.onnx")
    calls, state, outputs = batch[: CALLS if states else 1], example[1:], []
    with torch.no_grad():
        for x in calls.split(1):
            results = [y.clone().detach() for y in tensors_in(quantized.model(x, *state))]
            state, kept = (results[1:], results[:1]) if states else ((), results)
            outputs.append(kept)
    names = [f"output{index}" for index in range(len(outputs[0]))] if outputs[0][1:] else ["output"]
    np.savez(folder / "y.npz", **{name: np.stack(ys) for name, *ys in zip(names, *outputs, strict=True)})
    np.save(folder / "x.npy", calls[:, None].numpy())
    return [str(change) for change in quantized.changes]


def deploy(proposal, shared, folder):
    """What went wrong, if anything; the share of the binding budget that the package takes; the model's options."""
    first = proposal["candidates"][0]
    if changes := export_with_random_weights(first["file"], proposal, folder):
        return f"adapted: {changes}", 0, None
    model, options = repaired(folder / "model.onnx", first, shared)
    samples = ["--input", folder / "x.npy", "--expect", folder / "y.npz"]
    _, gate = command("gate", model, "--out-dir", folder / "gate", *samples, *options)
    if gate["verdict"] != "supported":
        stages = {name: stage["detail"] for name, stage in gate["stages"].items() if stage["status"] != "pass"}
        return f"{gate['verdict']}: {gate['blockers'] or stages}", 0, None
    if sighted := [it["rule"] for it in gate["check"]["findings"] if it["rule"].startswith("Sighting/")]:
        return f"meets {sighted}", 0, None
    memory = read_memory((folder / "gate" / "model.pkg").read_bytes())
    totals = command("profile", model, *options)[1]["totals"]
    tables = table_bytes(memory.contents, lnnkb.Matrix().releases[proposal["toolchain"]].tables.chip)
    real = {
        "macs": totals["macs"],
        "seconds": totals["milliseconds"] and math.ceil(1000 * totals["milliseconds"]) / 1e6,
        "share_mem_bytes": memory.shared_tensor_bytes + memory.shared_parameter_bytes,
        "psram_buffer_bytes": memory.psram_tensor_bytes + tables,
        "psram_bytes": memory.psram_tensor_bytes + tables + totals["packed_parameter_bytes"],
    }
    share = max(real[use["limit"]] / use["allowed"] for use in first["uses"])
    drift = {name: (first[name], value) for name, value in real.items() if value and value > first[name]}
    print(f"    the package takes more than was forecast: {drift}") if drift else None
    return "" if 0.5 <= share <= 1 else "outside half to all of its budget", share, [model, *options]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, default=range(60), help="Which sets of requirements.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--toolchain", default="3.0.10")
    parser.add_argument("--work", type=Path, default=Path("build/design"))
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="linger")
    outcomes, shares, ratios = Counter(), [], []
    for number in arguments.numbers:
        family, task, shared = requirements(number, arguments.seed)
        folder, shared = arguments.work / f"{arguments.seed}.{number}", [*shared, "--toolchain", arguments.toolchain]
        print(number, family, *task, *shared, flush=True)
        seconds, proposal = timed("design", family, *task, *shared, "--out-dir", folder, "--force")
        if refusal := proposal["refusal"]:
            reasons = sorted({finding["rule"] for finding in refusal["findings"]})
            outcomes["refused" if reasons else "failed"] += 1
            print(f"    refused for {reasons}; would fit: {[way['changes'] for way in refusal['would_fit']]}")
            continue
        fault, share, checked = deploy(proposal, shared, folder)
        outcomes["failed" if fault else "passed"] += 1
        if checked:
            shares.append(share)
            ratios.append(seconds / timed("check", *checked)[0])
        name = Path(proposal["candidates"][0]["file"]).name
        print(f"    {name}: {f'FAILED, {fault}' if fault else f'{share:.0%} of its budget, {ratios[-1]:.0f} checks'}")
    print(f"\n{dict(outcomes)}")
    if shares:
        print(f"Share of the binding budget: least {min(shares):.0%}, median {np.median(shares):.0%}.")
        print(f"A search in runs of check: median {np.median(ratios):.0f}, most {max(ratios):.0f}.")
    sys.exit(bool(outcomes["failed"]) or max(ratios, default=0) > MOST_CHECKS)


if __name__ == "__main__":
    main()
