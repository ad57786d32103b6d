"""Driving Linger: its global settings, its module, its quantizers and its export. Only this file imports it."""

from __future__ import annotations

import copy
import io
import json
import os
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import linger
import onnx
import torch
from linger.config import ClampInfo, QuantInfo
from linger.onnx.export import quantlinear
from linger.quant.ops.qconfig import _QTENSOR_OP_TABLE, get_current_module, self_module
from linger.quant.quantizer import AQuantizer, BQuantizer, WQuantizer
from torch import Tensor, fx, nn
from torch.nn import functional

from lnnkb.errors import ModelError
from lnnkb.torch.layers import Entry, Recurrence
from lnnkb.torch.program import mapped
from lnnkb.torch.quantization.interface import Interface, tensors_in, with_tensors

Quantizer = Any
"""Linger has no type annotations."""
_OPSET, _STANDARD_ERROR = 12, 2
_STATE_ENTRANCES = "state_entrances"
_TABULATED = [
    getattr(functional, name)
    for name in ("hardswish", "hardsigmoid", "leaky_relu", "elu", "celu", "selu", "mish", "softplus")
]
"""Linger leaves these in float, and with them any sum or product of two results. `lnnkb fix` makes tables of them."""


def is_quantized(tensor: object) -> bool:
    return isinstance(tensor, linger.QTensor)


def marked(tensor: Tensor, quantizer: Quantizer) -> Tensor:
    """As a tensor that Linger knows to lie at the quantizer's scale."""
    return linger.from_tensor_to_qtensor(tensor, quantizer.scale, quantizer.data_bits)  # type: ignore[no-any-return]


def quantizers(model: nn.Module) -> dict[str, Quantizer]:
    kinds = (AQuantizer, WQuantizer, BQuantizer)
    return {name: module for name, module in model.named_modules() if isinstance(module, kinds)}


def for_activations(quantizer: Quantizer) -> bool:
    return isinstance(quantizer, AQuantizer)


def for_weights(quantizer: Quantizer) -> bool:
    return isinstance(quantizer, WQuantizer)


@torch.no_grad()
def pin(quantizer: Quantizer, exponent: int) -> None:
    """Gives it a scale that training keeps. Linger's own follows each batch, and would part the two ends of a state."""
    quantizer.scale.fill_(2.0**exponent)
    if hasattr(quantizer, "learning_data"):
        quantizer.learning_data.requires_grad_(False).fill_(quantizer.data_bits - 1 - exponent)
        quantizer.is_calibrate.fill_(True)
    else:
        quantizer.running_data.fill_(2.0 ** (quantizer.data_bits - 1 - exponent))
        quantizer.is_init.fill_(True)
        quantizer.momentum = 0.0


@contextmanager
def settings(values: Mapping[str, Any]) -> Iterator[None]:
    """Linger reads one global object, whose values lie partly in its class. Both are left as they were."""
    shared, depth = linger.QUANT_CONFIGS, len(self_module)
    own = dict(vars(shared))
    inherited = {name: value for name, value in vars(type(shared)).items() if not name.startswith("_")}
    vars(shared).clear()
    try:
        for name, value in values.items():
            setattr(type(shared), name, value)
        yield
    finally:
        del self_module[depth:]  # an exception leaves its modules on this stack
        for name, value in inherited.items():
            setattr(type(shared), name, value)
        vars(shared).update(own)


class _Quant(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, scale: float, bits: int) -> Tensor:
        return x.clone()

    @staticmethod
    def symbolic(graph: Any, x: Any, scale: float, bits: int) -> Any:
        return quantlinear(graph, x, scale, linger.QUANT_CONFIGS.platform.name, bits, 0)


class Entrance(nn.Module):
    """Quantizes a float tensor once for all its readers. It exports as a bare Quant, which costs the chip nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.output_quantizer = AQuantizer(linger.QUANT_CONFIGS.quant_info.to_dict())

    def forward(self, x: Tensor) -> Tensor:
        quantizer = self.output_quantizer
        if is_quantized(x):
            return x
        if torch.onnx.is_in_onnx_export():
            return marked(_Quant.apply(x, float(quantizer.scale), quantizer.data_bits), quantizer)  # type: ignore[no-untyped-call]
        return marked(quantizer(x), quantizer)


class Driven(nn.Module):
    """Mixed into the model's class. Each call sets Linger up for the model's chip, and quantizes the states."""

    linger_settings: dict[str, Any]
    state_positions: dict[int, int]
    quantizes_functions: bool
    is_complete = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # Given a tensor of its own, Linger would remember that this input needs no Quant.
        args, kwargs = mapped((args, kwargs), lambda x: linger.from_qtensor_to_tensor(x) if is_quantized(x) else x)
        inputs = tensors_in((args, kwargs))
        calls: Counter[nn.Module] = Counter()
        functions = {own: partial(self._tabulated, calls, own) for own in _TABULATED if self.quantizes_functions}
        with settings({**self.linger_settings, "device": inputs[0].device}), patch.dict(_QTENSOR_OP_TABLE, functions):
            pairs = list(zip(self.state_positions.items(), state_entrances(self), strict=True))
            for (fed, _), entrance in pairs:
                inputs[fed : fed + 1] = map(entrance, inputs[fed : fed + 1])
            args, kwargs = with_tensors((args, kwargs), inputs)
            result = super().__call__(*args, **kwargs)
            outputs = tensors_in(result)
            for (_, kept), entrance in pairs:
                outputs[kept] = entrance(outputs[kept])
            return with_tensors(result, outputs) if pairs else result

    def _tabulated(
        self, calls: Counter[nn.Module], function: Callable[..., Tensor], x: Tensor, *args: Any, **kwargs: Any
    ) -> Tensor:
        """Each call has a scale of its own, even where one module makes all of them."""
        y, owner = function(linger.from_qtensor_to_tensor(x), *args, **kwargs), get_current_module()
        name = f"_linger_qtensor_q{function.__name__.replace('_', '')}_{calls[owner]}"
        calls[owner] += 1
        if not self.is_complete and not isinstance(owner, nn.Sequential):
            owner.add_module(name, Entrance().eval())
        return getattr(owner, name)(y) if hasattr(owner, name) else y


def state_entrances(model: nn.Module) -> Sequence[Entrance]:
    return getattr(model, _STATE_ENTRANCES, ())


def initialize(
    model: nn.Module, interface: Interface, chip: str, config: Mapping[str, Any], disabled: Sequence[str]
) -> Driven:
    """Linger's module for an adapted one, without clamps and with all its weights and statistics."""
    model = _without_fx(model if any(model.children()) or not _is_torchs(model) else nn.Sequential(model))
    try:
        return _initialize(copy.deepcopy(model), interface, chip, config, disabled, quantizes_functions=True)
    except ModelError:  # the code behind such a function was adapted for float tensors
        return _initialize(model, interface, chip, config, disabled, quantizes_functions=False)


def _initialize(
    model: nn.Module,
    interface: Interface,
    chip: str,
    config: Mapping[str, Any],
    disabled: Sequence[str],
    *,
    quantizes_functions: bool,
) -> Driven:
    statistics = {name: buffer.clone() for name, buffer in model.named_buffers()}
    fresh = {"quant_info": QuantInfo(), "clamp_info": ClampInfo(), "mix_parts": [], "calibration": False}
    with _stopping("quantizes the model"), settings(fresh), tempfile.TemporaryDirectory(prefix="lnnkb-") as folder:
        entries = [name for name, module in model.named_modules() if type(module) is Entry]
        file = Path(folder, "config.yaml")
        file.write_text(json.dumps({**config, "platform": chip, "device": "cpu", "quant_method": "NATIVE"}))
        linger.init(model, str(file), disable_submodel=[*disabled, *entries])
        for owner, _, name in (entry.rpartition(".") for entry in entries):
            setattr(model.get_submodule(owner), name, Entrance())
        if interface.states:
            setattr(model, _STATE_ENTRANCES, nn.ModuleList(Entrance() for _ in interface.states))
        names = ("platform", "quant_info", "quant_method", "calibration")
        model.__class__ = type(type(model).__name__, (Driven, type(model)), {})
        assert isinstance(model, Driven)
        model.linger_settings = {name: getattr(linger.QUANT_CONFIGS, name) for name in names}
        model.state_positions, model.quantizes_functions = interface.states, quantizes_functions
        # Linger's batch norms start from fresh statistics.
        for name, buffer in model.named_buffers():
            buffer.copy_(statistics.get(name, buffer))
        for quantizer in quantizers(model).values():
            quantizer.clamp_value = quantizer.clamp_factor = None
        with torch.no_grad():
            interface.call(model.eval(), interface.inputs)  # which makes the layers for sums and products
        model.is_complete = True
    return model


@torch.no_grad()
def settle(model: nn.Module, interface: Interface) -> None:
    """A bias takes its scale from its layer's other two, but only in training mode."""
    for quantizer in quantizers(model.eval()).values():
        quantizer.training = isinstance(quantizer, BQuantizer)
    interface.call(model, interface.inputs)
    model.eval()


@torch.no_grad()
def prepare_for_sequences(model: Driven, interface: Interface) -> None:
    """A recurrent layer joins its steps with a layer that Linger makes on first use, and one frame does not use it."""
    steps: dict[Recurrence, Tensor] = {}
    layers = [layer for layer in model.modules() if isinstance(layer, Recurrence) and not any(layer.join.children())]
    hooks = [layer.register_forward_hook(lambda own, _, result: steps.update({own: result[0]})) for layer in layers]
    interface.call(model, interface.inputs)
    for hook in hooks:
        hook.remove()
    with settings(model.linger_settings):
        for layer, step in steps.items():
            if is_quantized(step):
                layer.join([step, step], 0)
                for quantizer in quantizers(layer.join).values():
                    pin(quantizer, int(step.scale.log2()))  # type: ignore[attr-defined]


def export(model: Driven, interface: Interface) -> onnx.ModelProto:
    own, file = copy.deepcopy(model).cpu(), io.BytesIO()
    names = {"input_names": interface.input_names, "output_names": interface.output_names}
    with _stopping("exports the model"), settings(own.linger_settings), torch.no_grad(), repeatably():
        settle(own, interface)
        example = with_tensors(interface.example, [tensor.clone() for tensor in interface.inputs])
        with _without_standard_error(), _without_call_stacks():
            linger.onnx.export(own, example, file, opset_version=_OPSET, **names)
    return onnx.ModelProto.FromString(file.getvalue())


@contextmanager
def repeatably() -> Iterator[None]:
    """With random numbers of its own, and without the warning that Linger's tensors draw from PyTorch."""
    with torch.random.fork_rng(devices=[]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Defining your `__torch_dispatch__`")
        torch.default_generator.manual_seed(0)
        yield


@contextmanager
def _stopping(task: str) -> Iterator[None]:
    """Keeps Linger's prints and warnings from the user, and names its failures."""
    try:
        with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    except Exception as error:
        cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
        raise ModelError(f"Linger stops as it {task} ({cause})") from error


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """PyTorch's C++ code writes a harmless warning for each of Linger's nodes, past Python's filters."""
    kept = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)


def _without_call_stacks() -> AbstractContextManager[object]:
    """With that warning, PyTorch 2.0 reads the source of the whole stack, which takes most of an export's time."""
    infra = sys.modules.get("torch.onnx._internal.diagnostics.infra")
    if not infra or not torch.__version__.startswith("2.0."):
        return nullcontext()
    return patch.object(infra.utils, "python_call_stack", lambda **_: infra.Stack())


def _is_torchs(module: nn.Module) -> bool:
    return type(module).__module__.startswith("torch.nn.")


def _without_fx(model: nn.Module) -> nn.Module:
    """A copy of a GraphModule lacks Linger's hooks and the layers that they make, so each becomes a plain module."""
    for module in model.modules():
        if isinstance(module, fx.GraphModule):
            members = {"forward": type(module).forward, "code": module.code}
            del module._graph
            module.__class__ = type(type(module).__name__, (nn.Module,), members)
    return model
