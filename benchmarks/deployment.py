"""Taking a PyTorch module through the real Linger, `lnnkb fix`, packer and simulator. Runs in Linger's environment."""

import contextlib
import copy
import hashlib
import io
import warnings
from dataclasses import dataclass
from pathlib import Path

import linger
import numpy as np
import onnx
import torch
from linger.quant.ops.qconfig import self_module
from torch import nn
from torch.onnx._internal.diagnostics import infra

import lnnkb
from lnnkb.toolchain.environment import open_packer
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.simulator import IncompleteSimulatorError, find_simulators

MOST_STEPS = 2
CALIBRATION_BATCH, CALIBRATION_PASSES = 4, 2
SCALED = (nn.Conv1d, nn.Conv2d, nn.ConvTranspose2d, nn.Linear)

# PyTorch 2.0 reads the source of the whole stack for each of Linger's nodes, which is most of an export's time.
infra.utils.python_call_stack = lambda **_: infra.Stack()
# It also searches all local variables for a name for each traced tensor.
torch.jit._trace._create_interpreter_name_lookup_fn = lambda *_: lambda _: ""


@dataclass
class Outcome:
    name: str
    """not-exported, refused, fails, mismatch or matched; or unproven, if a comparison is impossible or says nothing."""
    detail: str = ""
    packs_unfixed: bool = False
    repairs: tuple[str, ...] = ()


def add_toolchain_options(parser):
    parser.add_argument("--toolchain-root", type=Path, help="A checkout of Thinker; by default the installed packer.")
    parser.add_argument("--simulator", action="append", default=[], metavar="PLATFORM=DIR")
    parser.add_argument("--exports", type=Path, default=Path("build/exports"), help="Where Linger's exports are kept.")


def enliven(model, sample):
    """With fresh weights a deep network's output hardly depends on its input, and then any kernel matches."""

    def rescale(layer, _, y):
        spread = float(y.std()) if y.numel() > 1 and layer.weight.requires_grad else 0.0
        for parameter in layer.parameters(recurse=False) if spread > 1e-9 else ():
            parameter.div_(spread)
        return y / spread if spread > 1e-9 else y

    def measure(norm, given):
        rows = given[0].transpose(0, 1).flatten(1)
        norm.running_mean.copy_(rows.mean(1))
        norm.running_var.copy_(rows.var(1) + 0.1 * rows.var())
        if norm.affine and not norm.weight.any():
            norm.weight.fill_(0.5)

    hooks = [layer.register_forward_hook(rescale) for layer in model.modules() if isinstance(layer, SCALED)]
    norms = (layer for layer in model.modules() if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d))
    hooks += [norm.register_forward_pre_hook(measure) for norm in norms]
    with torch.no_grad():
        model.eval()(*sample(2 * CALIBRATION_BATCH))
    for hook in hooks:
        hook.remove()
    return model


def tensors_in(result):
    return [result] if isinstance(result, torch.Tensor) else [y for part in result or () for y in tensors_in(part)]


class Toolchain(contextlib.ExitStack):
    def __init__(self, arguments):
        super().__init__()
        self.matrix, self.exports = lnnkb.Matrix(), arguments.exports
        self.packer = self.enter_context(open_packer(self.matrix, None, arguments.toolchain_root))
        self.release = self.matrix.release_of_packer(self.packer.digest, self.packer.version)
        self.simulators = find_simulators(arguments.simulator)
        self.exports.mkdir(parents=True, exist_ok=True)

    def deploy(self, name, model, sample, platform, *, repair=True):
        """`sample(batch)` gives a tuple of random inputs."""
        weights = b"".join(tensor.numpy().tobytes() for tensor in model.state_dict().values())
        digest = hashlib.sha256(str(model).encode() + weights).hexdigest()[:8]
        path = self.exports / f"{name}.{platform}.{digest}.onnx"
        if not path.exists():
            try:
                self._export(copy.deepcopy(model), sample, platform, path)
            except Exception as error:
                return Outcome("not-exported", f"{type(error).__name__}: {' '.join(str(error).split())[:160]}")
        packed = self.packer.pack(onnx.load(path), platform, (), 300)
        if not repair:
            return Outcome("unproven" if packed.packed else "refused", packed.reason, packed.packed)
        fix = lnnkb.fix(path, platform, toolchain=self.release, matrix=self.matrix)
        repaired = self.packer.pack(fix.model, platform, fix.tpacker_args, 300) if fix.applied else packed
        name, detail = self._run(repaired, platform, path) if repaired.packed else ("refused", repaired.reason)
        left = " ".join(dict.fromkeys(finding.rule for finding in fix.report.errors()))
        repairs = tuple(applied.repair for applied in fix.applied)
        return Outcome(name, f"{detail}; fix leaves {left}" if left else detail, packed.packed, repairs)

    def _export(self, model, sample, platform, path):
        torch.manual_seed(0)
        linger.QUANT_CONFIGS.platform = linger.PlatForm[self.matrix.platform(platform).spelling]
        self_module.clear()  # a crash leaves its modules on this stack
        example, checkpoint = sample(1), copy.deepcopy(model.state_dict())
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()), torch.no_grad():
            warnings.simplefilter("ignore")
            linger.trace_layers(model.eval(), *example)
            model = linger.init(model)
            model.load_state_dict(checkpoint, strict=False)  # fused layers start with fresh weights
            model.train()
            for _ in range(CALIBRATION_PASSES):
                model(*sample(CALIBRATION_BATCH))
            model.eval()
            names = [f"x{index}" for index in range(len(example))]
            outputs = [getattr(y, "value", y).detach().numpy() for y in tensors_in(model(*example))]
            linger.onnx.export(model, example, str(path.with_suffix(".tmp")), opset_version=12, input_names=names)
        np.savez(
            path.with_suffix(".npz"), *outputs, **{name: x.numpy() for name, x in zip(names, example, strict=True)}
        )
        path.with_suffix(".tmp").rename(path)

    def _run(self, packed, platform, path):
        """Holds the simulator against Linger's own forward pass. A second input must give another output."""
        stored, interface = np.load(path.with_suffix(".npz")), read_interface(packed.package)
        fed = {port.name: _with_another(_as_port(stored[port.name], port)) for port in interface.inputs}
        try:
            run = self.simulators[platform].run(packed.package, fed, timeout=120)
        except IncompleteSimulatorError as error:
            return "unproven", str(error)
        if not run.ran:
            return "fails", run.reason
        worst, distinct, unclaimed = 0.0, 0, list(interface.outputs)
        for wanted in (stored[name].ravel() for name in stored if name.startswith("arr_")):
            # The packer renames and reorders outputs, so each is held against the nearest of its size.
            ports = [port for port in unclaimed if run.outputs[port.name][0].size == wanted.size]
            if not ports:
                return "mismatch", f"the package has no output of {wanted.size} values"
            steps, port = min(
                ((_steps_apart(wanted, run.outputs[port.name][0], port), port) for port in ports), key=_first
            )
            unclaimed.remove(port)
            worst, distinct = max(worst, steps), max(distinct, min(len(np.unique(wanted)) / min(wanted.size, 4), 1))
        if worst <= MOST_STEPS and distinct < 1:
            return "unproven", "the output is nearly constant"
        if worst <= MOST_STEPS and all(np.array_equal(*calls) for calls in run.outputs.values()):
            return "unproven", "the output does not depend on the input"
        return "matched" if worst <= MOST_STEPS else "mismatch", f"{worst:.0f} steps apart"


def _first(pair):
    return pair[0]


def _with_another(x):
    return np.stack([x, np.random.default_rng(0).permutation(x.ravel()).reshape(x.shape)])


def _as_port(x, port):
    if port.dtype.startswith("float") or x.dtype.kind != "f":
        return x.astype(port.dtype)
    limits = np.iinfo(port.dtype)
    return np.floor(x * 2.0**port.exponent + 0.5).clip(limits.min, limits.max).astype(port.dtype)


def _steps_apart(wanted, found, port):
    if port.dtype.startswith("float"):
        return float(np.abs(wanted - found.ravel()).max() * 128 / max(np.abs(wanted).max(), 1e-9))
    return float(np.abs(wanted * 2.0**port.exponent - found.ravel()).max())
