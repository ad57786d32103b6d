"""A differential test of modules: whether Linger computes what the float module does, wherever lnnkb says so.

Run it in Linger's environment. Each drawn module goes through the real Linger with its clamps off, as written and as
adapted. The input of each layer with weights is held against the float module's, and the export against Linger's own
forward pass. `--store` adds a choice of the observations to those that tests/torch/test_drawn_modules.py replays.
"""

import argparse
import contextlib
import gc
import io
import json
import random
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import deployment  # noqa: F401 (it makes exports quick)
import linger
import numpy as np
import onnx
import torch
from drawn_modules import UNCLAMPED, build, draw, objections, sample
from linger.quant.ops.qconfig import self_module
from torch import nn

import lnnkb.torch
from lnnkb.files import write_atomically
from lnnkb.graph.reader import read_graph
from lnnkb.reference import evaluate
from lnnkb.torch.copying import copy_of

OBSERVED = Path(__file__).parents[1] / "tests" / "data" / "modules.jsonl"
ROUNDING = 0.1
"""The share of a tensor's norm that eight bits may cost over these few layers."""
SMALLEST_SIGNAL = 0.1
WEIGHTED = (nn.Conv1d, nn.Conv2d, nn.ConvTranspose2d, nn.Linear)
PLATFORMS = ("arcs", "venusa")
THINKER = "3.0.10"
CONFIRMATIONS = 2
"""How often Linger runs a module that is known to fail, for each rule that says so."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="That of the first module.")
    parser.add_argument("--store", action="store_true")
    parser.add_argument("--again", action="store_true", help="First observe the stored modules anew.")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    clamps, matrix = linger.QUANT_CONFIGS.clamp_info, lnnkb.Matrix()
    clamps.clamp_activation_value = clamps.clamp_factor_value = None
    gc.freeze()
    counts, confirmed, kept = Counter(), Counter(), {}
    for row in map(json.loads, OBSERVED.read_text().splitlines()):
        keep(
            observe(row["module"], row["platform"], matrix, Counter(), Counter(), "stored") if arguments.again else row,
            kept,
        )
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        platform = random.Random(-seed).choice(PLATFORMS)
        keep(observe(draw(seed), platform, matrix, counts, confirmed, f"seed {seed}"), kept)
        if seed % 25 == 24 or seed == arguments.seed + arguments.count - 1:
            print(f"After {seed + 1 - arguments.seed} modules: {dict(sorted(counts.items()))}", flush=True)
        if arguments.store:  # each time, so that a run which is ended loses nothing
            write_atomically(OBSERVED, "".join(sorted({f"{json.dumps(row)}\n" for row in kept.values()})).encode())
    sys.exit(counts["unforeseen"] > 0)


def keep(row, kept):
    for kind in kinds_of(row):
        kept[kind] = min(row, kept.get(kind, row), key=lambda own: len(own["module"]))


def kinds_of(row):
    """The shortest module of each kind is kept: for each rule that alone foresaw a fault, and for each adaptation."""
    written = row["written"]
    if written["outcome"] in ("differs", "stops") and len(written["rules"]) == 1:
        yield written["outcome"], *written["rules"]
    if row.get("adapted", written)["outcome"] == "same":
        yield from row["changes"] or [("unchanged", row["platform"])]


def observe(text, platform, matrix, counts, confirmed, name):
    model, example = build(text), sample(1)
    releases = {"linger": linger.__version__, "toolchain": THINKER}
    asked = {**releases, "config": UNCLAMPED, "matrix": matrix}
    row = {"format_version": 1, **releases, "platform": platform, "module": text}
    adapted = lnnkb.torch.adapt(model, example, platform, **asked)
    row["changes"] = list(dict.fromkeys(change.adaptation for change in adapted.changes))
    cases = {"written": (model, adapted.report)}
    if adapted.changes:
        cases = {"written": (model, lnnkb.torch.check(model, example, platform, **asked))}
        cases["adapted"] = adapted.model, adapted.report
    for which, (module, report) in cases.items():
        rules, outcome, detail = objections(report), "not run", ""
        if not rules or (len(rules) == 1 and confirmed[rules[0]] < CONFIRMATIONS):
            outcome, detail = through_linger(module, matrix.platform(platform).spelling, example)
            confirmed.update(rules if outcome != "same" else ())
        row[which] = {"outcome": outcome, "rules": rules}
        counts[f"{which}, {'objected to' if rules else 'passed'}: {outcome}"] += 1
        if not rules and outcome != "same":
            counts["unforeseen"] += 1
            print(f"UNFORESEEN {name} on {platform}, as {which}: {outcome}, {detail}\n{text}", *row["changes"])
    if left := row.get("adapted", row["written"])["rules"]:
        print(f"Left after adapt, {name}:", *left, flush=True)
    for note in (note for note in adapted.notes if note.startswith("all of it")):
        counts["not adapted"] += 1
        print(f"NOT ADAPTED {name}: {note}\n{text}", flush=True)
    return row


def through_linger(model, platform, example):
    """`same`, `differs` or `stops`, and where."""
    linger.QUANT_CONFIGS.platform = linger.PlatForm[platform]
    self_module.clear()  # a crash leaves its modules on this stack
    wanted = layer_inputs(copy_of(model), example)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()), torch.no_grad():
        warnings.simplefilter("ignore")
        try:
            quantized = calibrated(model, example, 8)
            found = layer_inputs(quantized, example)
            # What is only rounding goes away with more bits.
            if first_difference(wanted, found) and (
                where := first_difference(wanted, with_more_bits(model, example) or found)
            ):
                return "differs", where
            export = exported(quantized, example)
        except Exception as error:
            return "stops", f"{type(error).__name__}: {' '.join(str(error).split())[:120]}"
    try:
        graph = read_graph(export)
        computed = evaluate(graph, {"x": example.numpy()})[graph.outputs[0].name].real
    except lnnkb.LnnkbError:  # an operator that the chip lacks, which is a finding of its own
        return "same", ""
    error = relative_error(found["the output"], torch.from_numpy(np.asarray(computed, np.float32)))
    return ("differs", f"by {error:.0%} in the export") if error > ROUNDING else ("same", "")


def first_difference(wanted, found):
    errors = ((name, relative_error(tensor, found[name])) for name, tensor in wanted.items() if name in found)
    return next((f"by {error:.0%} at {name}" for name, error in errors if error > ROUNDING), "")


def with_more_bits(model, example):
    with contextlib.suppress(Exception):  # some of Linger's layers take eight bits only
        return layer_inputs(calibrated(model, example, 12), example)
    self_module.clear()
    return None


def calibrated(model, example, bits):
    linger.QUANT_CONFIGS.quant_info.activate_bits = linger.QUANT_CONFIGS.quant_info.weight_bits = bits
    own, checkpoint = copy_of(model).eval(), copy_of(model).state_dict()
    linger.trace_layers(own, example.clone())
    own = linger.init(own)
    own.load_state_dict(checkpoint, strict=False)  # fused layers start with fresh weights
    for layer in own.train().modules():
        layer.training &= not isinstance(layer, nn.modules.batchnorm._BatchNorm)
    own(batch := torch.cat([example, sample(3)]))
    # Linger takes the nearest power of two, which cuts off up to 29% of a range. That is rounding too, so each range
    # gets room for it. The weights come first, since the other ranges depend on them.
    quantizers = {name: module for name, module in own.named_modules() if hasattr(module, "running_data")}
    for of_weights in (True, False):
        for name, quantizer in quantizers.items():
            quantizer.momentum = float(of_weights and not name.endswith("weight_quantizer"))
            if name.endswith("weight_quantizer") == of_weights:
                quantizer.running_data = quantizer.running_data * 1.5
        own(batch)
    return own.eval()


def exported(model, example):
    with tempfile.TemporaryDirectory() as folder:
        linger.onnx.export(model, (example.clone(),), f"{folder}/model.onnx", opset_version=12, input_names=["x"])
        return onnx.load(f"{folder}/model.onnx")


def layer_inputs(model, example):
    """By a layer's path and the number of its call."""
    seen, calls = {}, Counter()

    def note(path, given):
        calls[path] += 1
        for tensor in given[:1]:
            seen[f"call {calls[path]} of {path}"] = getattr(tensor, "value", tensor).detach().clone()

    layers = [(path, layer) for path, layer in model.named_modules() if isinstance(layer, WEIGHTED)]
    hooks = [
        layer.register_forward_pre_hook(lambda _, x, path=path: note(path, x), prepend=True) for path, layer in layers
    ]
    with torch.no_grad():
        result = model.eval()(example.clone())
    for hook in hooks:
        hook.remove()
    return {**seen, "the output": getattr(result, "value", result).detach()}


def relative_error(wanted, found):
    """Behind a ReLU nearly everything may be zero, so the norm has a floor."""
    norm = wanted.norm().clamp(min=SMALLEST_SIGNAL * wanted.numel() ** 0.5)
    return float((wanted - found).norm() / norm) if wanted.shape == found.shape else np.inf


if __name__ == "__main__":
    main()
