"""Trains the first candidate of `lnnkb design` at two budgets, and writes its accuracy into the family's record.

Needs Linger, the packer, and the arcs simulator, which LNNKB_SIMULATORS names.
"""

import argparse
import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from design import command, load, repaired
from ruamel.yaml import YAML
from trained import BINS, CHUNK, CLASSES, FRAMES, fashion, fit, spoken_digits

import lnnkb.torch
from lnnkb.cli.main import cli
from lnnkb.files import write_atomically

RECORDS = Path(__file__).parents[1] / "matrix" / "families"
DIGITS, FASHION, CHIP, MOST_SHIFT = "Spoken digits", "Fashion-MNIST", "arcs", 3
SMALL, LARGE = "--max-psram 32KB --max-share-mem 16KB", "--max-psram 128KB --max-share-mem 64KB"


@dataclass
class Plan:
    data: str
    shape: tuple[int, ...]
    budgets: tuple[str, str]
    epochs: int


PLANS = {
    "keyword-spotting": Plan(DIGITS, (1, 1, BINS, FRAMES), (SMALL, LARGE), 20),
    "streaming-keyword-spotting": Plan(DIGITS, (1, BINS * CHUNK), (SMALL, LARGE), 40),
    "image-classification": Plan(FASHION, (1, 1, 28, 28), ("--max-macs 300000", "--max-macs 1500000"), 6),
}


def prepared(x, plan, states):
    """As the network takes it; a stream as [samples, calls, features]."""
    return x.mT.reshape(len(x), -1, plan.shape[1]) if states else x.reshape(-1, *plan.shape[1:])


def last_scores(model, x, example):
    if not example[1:]:
        return model(x)
    states = [state.expand(len(x), -1) for state in example[1:]]
    for frame in x.unbind(1):
        scores, *states = model(frame, *states)
    return scores


def measure(family, plan, budget, data, folder, toolchain):
    (x, labels), (test, answers) = data
    task = ["--input", ",".join(map(str, plan.shape)), "--classes", str(CLASSES)]
    shared = ["-p", CHIP, "--toolchain", toolchain, *budget.split()]
    first = command("design", family, *task, *shared, "--out-dir", folder, "--force")[1]["candidates"][0]
    torch.manual_seed(0)
    model, example, states = load(first["file"])

    def training_scores(model, batch):
        shift = int(torch.randint(-MOST_SHIFT, MOST_SHIFT + 1, ())) if plan.data == DIGITS else 0
        return last_scores(model, prepared(batch.roll(shift, -1), plan, states), example)

    if not (weights := Path(first["file"]).with_suffix(".pt")).exists():
        torch.save(fit(model, x, labels, plan.epochs, 1e-2, training_scores).state_dict(), weights)
    model.load_state_dict(torch.load(weights))
    x, test = prepared(x, plan, states), prepared(test, plan, states)
    with torch.no_grad():
        float_accuracy = float((last_scores(model.eval(), test, example).argmax(1) == answers).double().mean())
    batches = (batch.unbind(1) if states else batch for batch in x.split(100))
    quantized = lnnkb.torch.quantize(model, example, CHIP, data=batches, states=states, toolchain=toolchain)
    quantized.export(folder / "model.onnx")
    np.savez(folder / "test.npz", x=test, labels=answers)
    fixed, options = repaired(folder / "model.onnx", first, shared)
    _, evaluation = command("evaluate", fixed, "--data", folder / "test.npz", *options)
    status, profile = command("profile", fixed, *options)
    if status or evaluation["computed_by"] != "simulator":
        raise SystemExit(f"{fixed} is over its budget, or did not run on the simulator")
    memory = profile["memory"]
    return {
        "data": plan.data,
        "requirements": " ".join((*task, *shared)),
        **{name: first[name] for name in ("width", "depth", "parameters")},
        "macs": profile["totals"]["macs"],
        "share_mem_bytes": memory["share_mem_bytes"],
        "psram_bytes": memory["psram_bytes"] + memory["table_bytes"],
        "epochs": plan.epochs,
        "float_accuracy": round(float_accuracy, 4),
        "accuracy": round(evaluation["accuracy"], 4),
    }


def record(family, results):
    path, text = RECORDS / f"{family}.yaml", io.StringIO()
    YAML().dump({"trained": results}, text)
    write_atomically(path, f"{path.read_text('utf-8').partition(chr(10) + 'trained:')[0].rstrip()}\n{text.getvalue()}")
    cli.main(["fmt", str(path)], standalone_mode=False)


def standardized(data):
    mean, spread = data[0][0].mean(), data[0][0].std()
    return [((x - mean) / spread, labels) for x, labels in data]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PLANS), help=f"Of {', '.join(PLANS)}.")
    parser.add_argument("--digits", type=Path, required=True, help="The recordings of the Free Spoken Digit Dataset.")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--toolchain", default="3.0.10")
    parser.add_argument("--work", type=Path, default=Path("build/families"), help="Keeps weights and exports.")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="linger")
    for family in arguments.names:
        plan, results = PLANS[family], []
        data = standardized(spoken_digits(arguments.digits)) if plan.data == DIGITS else fashion(arguments.fashion)
        for index, budget in enumerate(plan.budgets):
            results.append(
                measure(family, plan, budget, data, arguments.work / f"{family}.{index}", arguments.toolchain)
            )
            print(family, results[-1], flush=True)
        record(family, results)


if __name__ == "__main__":
    main()
