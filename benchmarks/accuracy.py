"""Trains small networks on public data, and takes each through quantize, fix and evaluate. Needs Linger."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import torch
from click.testing import CliRunner
from trained import CHUNK, NETWORKS, StreamingGRU, fashion, scores, spoken_digits, trained

import lnnkb
import lnnkb.torch
from lnnkb.cli.main import cli

MOST_LOSS = 0.01
PLANTED_FACTORS = (1 / 16, 1 / 8, 8, 16)


def quantized(model, x, chip, toolchain):
    if isinstance(model, StreamingGRU):
        example, streams = (x[:1, :, :CHUNK], *model.start(1)), (clips.split(CHUNK, 2) for clips in x.split(100))
        return lnnkb.torch.quantize(model, example, chip, data=streams, states={1: 1, 2: 2}, toolchain=toolchain)
    return lnnkb.torch.quantize(model, x[:1], chip, data=x.split(100), toolchain=toolchain)


def evaluated(model, data, *options):
    done = CliRunner().invoke(
        cli, [str(word) for word in ("evaluate", model, "--data", data, "--format", "json", *options)]
    )
    if done.exit_code:
        print(f"{model}: {done.stderr.strip() or done.exception!r}", file=sys.stderr)
    return json.loads(done.stdout)["accuracy"] if done.stdout else float("nan")


def planted_scales_found(result, trials, chance):
    """How often a scale that is set far too fine or too coarse is among the three layers that the report names.

    Linger's scales are at least 1, and that of a sigmoid is fixed.
    """
    found, candidates = 0, [layer for layer in result.layers if "sigmoid" not in layer.name]
    for layer in (candidates[index] for index in chance.integers(len(candidates), size=trials)):
        scale = result.model.get_submodule(layer.quantizer).scale
        scale.fill_(layer.scale * chance.choice([it for it in PLANTED_FACTORS if layer.scale * it >= 1]))
        found += layer.name in [named.name for named in result.worst]
        scale.fill_(layer.scale)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(NETWORKS), help=f"Of {', '.join(NETWORKS)}.")
    parser.add_argument("--digits", type=Path, required=True, help="The recordings of the Free Spoken Digit Dataset.")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--simulator", action="append", default=[], metavar="PLATFORM=DIR", help="One for each chip.")
    parser.add_argument("--toolchain", default="3.0.10")
    parser.add_argument("--planted", type=int, default=0, metavar="N", help="Bad scales to plant in each network.")
    parser.add_argument("--work", type=Path, default=Path("build/accuracy"), help="Keeps weights and exports.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    simulators = {entry.partition("=")[0]: entry for entry in arguments.simulator}
    print(f"| Network | Data | Float | {' | '.join(simulators)} |\n|---|---|--:|{'--:|' * len(simulators)}")
    missed, differing, planted, chance = 0, 0, [], np.random.default_rng(0)
    for name in arguments.names:
        network, data = NETWORKS[name], arguments.work / f"{name}.npz"
        (x, labels), (test, answers) = (
            spoken_digits(arguments.digits) if network.data == "digits" else fashion(arguments.fashion)
        )
        model = trained(name, x, labels, arguments.work)
        with torch.no_grad():
            figures = [float((scores(model, test).argmax(1) == answers).double().mean())]
        np.savez(
            data, x=torch.stack(test.split(CHUNK, 2), 1) if isinstance(model, StreamingGRU) else test, labels=answers
        )
        for chip, simulator in simulators.items():
            export, fixed = (arguments.work / f"{name}.{chip}{part}.onnx" for part in ("", ".fixed"))
            (result := quantized(model, x, chip, arguments.toolchain)).export(export)
            (fix := lnnkb.fix(export, toolchain=arguments.toolchain)).save(fixed, force=True)
            options = ["--toolchain", arguments.toolchain, *fix.tpacker_args]
            figures.append(evaluated(fixed, data, *options, "--simulator", simulator))
            missed += not figures[-1] >= figures[0] - MOST_LOSS - 1e-9
            differing += evaluated(fixed, data, *options) != figures[-1]
        print(f"| {network.kind} | {network.data} | {' | '.join(f'{share:.2%}' for share in figures)} |", flush=True)
        if arguments.planted:
            result = result if simulators else quantized(model, x, "arcs", arguments.toolchain)
            planted.append(planted_scales_found(result, arguments.planted, chance))
    print(f"\n{missed} lose more than a point. For {differing}, the reference arithmetic gives another accuracy.")
    if planted:
        print(f"The report names {sum(planted)} of {arguments.planted * len(planted)} planted scales: {planted}.")
    sys.exit(bool(missed or differing))


if __name__ == "__main__":
    main()
