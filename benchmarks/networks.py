"""How many published networks deploy after `lnnkb.torch.adapt`, and whether `check` foresees what happens to them.

Run it in Linger's environment, with timm 0.9.16 and torchaudio. A network works if the simulator is within two steps of
Linger's own forward pass.
"""

import argparse
import runpy
import sys
import time
from collections import Counter
from fnmatch import fnmatch
from functools import partial

import torch
from deployment import Toolchain, add_toolchain_options, enliven
from torch import nn

import lnnkb.torch

TIMM = {
    "arcs": "mobilenetv2_035 mobilenetv3_small_050 regnety_002 ghostnet_050 dla46_c ese_vovnet19b_slim_dw "
    "tf_efficientnet_lite0 convnext_atto",
    "venusa": "tinynet_e mnasnet_small hardcorenas_a resnet10t mixnet_s mobilevit_xxs",
}


def from_timm(name):
    import timm

    return timm.create_model(name, num_classes=32), lambda batch: (torch.randn(batch, 3, 64, 64),)


class WholeUtterances(nn.Module):
    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, x):
        return self.encoder(x, torch.full((x.shape[0],), x.shape[1]))[0]


def conformer():
    from torchaudio.models import Conformer

    return WholeUtterances(Conformer(64, 4, 128, 2, 15)), lambda batch: (torch.randn(batch, 32, 64),)


NETWORKS = {name: (chip, partial(from_timm, name)) for chip, names in TIMM.items() for name in names.split()}
NETWORKS["conformer"] = "venusa", conformer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_toolchain_options(parser)
    parser.add_argument("only", nargs="*", default=["*"], metavar="GLOB", help="Only the networks of such names.")
    parser.add_argument("--networks", metavar="FILE", help="A Python file with its own NETWORKS, in place of these.")
    parser.add_argument("--platform", help="For all networks, in place of their own.")
    parser.add_argument("--exact", action="store_true", help="Adapt with retrain=False.")
    parser.add_argument("--original", action="store_true", help="Also hold `check` to the networks as they are.")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    networks = runpy.run_path(arguments.networks)["NETWORKS"] if arguments.networks else NETWORKS
    counts = Counter()
    with Toolchain(arguments) as toolchain:
        for name, (platform, build) in networks.items():
            if any(fnmatch(name, pattern) for pattern in arguments.only):
                counts.update(measure(name, build, arguments.platform or platform, toolchain, arguments))
    print(f"{counts['works']} of {counts['networks']} work; check is right in {counts['right']} of {counts['checks']}")
    sys.exit(counts["changed"] > 0)


def measure(name, build, platform, toolchain, arguments):
    """Prints what became of one network, and gives what to count."""
    torch.manual_seed(0)
    model, sample = build()
    model, example = enliven(model, sample), sample(1)
    asked = {"toolchain": toolchain.release, "matrix": toolchain.matrix}
    started = time.process_time()
    adapted = lnnkb.torch.adapt(model, example, platform, retrain=not arguments.exact, **asked)
    seconds = time.process_time() - started
    substituted = any(change.needs_retraining for change in adapted.changes)
    if not substituted and not _same_function(model, adapted.model, sample(3)):
        yield "changed"
        print(f"{name}: exact changes moved the outputs of another batch")
    deployed = enliven(adapted.model, sample) if substituted else adapted.model
    outcome = toolchain.deploy(name, deployed, sample, platform)
    yield from ("networks", "works" if outcome.name == "matched" else "")
    print(f"{name} on {platform}: {outcome.name}, {outcome.detail}; adapt took {seconds:.1f} s")
    print("  adapted:", dict(Counter(change.adaptation for change in adapted.changes)), *adapted.notes)
    print("  fixed:", *outcome.repairs, flush=True)
    cases = {"adapted": (adapted.model, outcome)}
    if arguments.original:
        cases["original"] = model, toolchain.deploy(name, model, sample, platform, repair=False)
    for which, (module, real) in cases.items():
        report = lnnkb.torch.check(module, example, platform, **asked)
        exports = report.stages["export"] != "fail"
        foreseen = exports, exports and report.stages["pack"] != "fail"
        is_right = foreseen == (real.name != "not-exported", real.packs_unfixed)
        yield from ("checks", "right" if is_right else "")
        if not is_right:
            rules = " ".join(dict.fromkeys(finding.rule for finding in report.errors()))
            print(f"  check is wrong on the {which} network: {real}; it said {report.stages}, {rules}", flush=True)


def _same_function(one, other, inputs):
    with torch.no_grad():
        wanted, found = (model.eval()(*(x.clone() for x in inputs)) for model in (one, other))
    try:
        torch.testing.assert_close(found, wanted, rtol=1e-3, atol=1e-3)
    except AssertionError:
        return False
    return True


if __name__ == "__main__":
    main()
