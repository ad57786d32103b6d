"""Checking, adapting and quantizing a PyTorch module. All need torch 2, and only `quantize` needs Linger."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

try:
    from torch import nn
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("lnnkb.torch needs PyTorch 2: pip install torch", name="torch") from error

from lnnkb.api import bundled_matrix, packer_options
from lnnkb.engine.linger_config import ConfigSource, LingerConfig, contents_of
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import ToolchainError
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import Stage
from lnnkb.torch.adapting import adapt_module
from lnnkb.torch.checking import judge
from lnnkb.torch.clamps import add_clamp_findings
from lnnkb.torch.detours import avoiding_reports
from lnnkb.torch.result import Adapted, Change, ModuleReport
from lnnkb.torch.tracing import Example, trace

if TYPE_CHECKING:
    from lnnkb.torch.quantization.result import Quantized

__all__ = ["Adapted", "Change", "ModuleReport", "adapt", "check", "quantize"]


def check(
    model: nn.Module,
    example: Example,
    platform: str,
    *,
    toolchain: str | None = None,
    linger: str | None = None,
    config: ConfigSource = None,
    disable_submodel: Sequence[str] = (),
    through: Stage | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> ModuleReport:
    """Foresee what Linger and Thinker make of a float module, which stays as it is. `example` is its input.

    `config`, a YAML file or its contents, and `disable_submodel` are what `linger.init` will be given.
    """
    settings = Settings(matrix or bundled_matrix(), platform, toolchain, linger, {}, through, packer_options(options))
    settings.linger_config = LingerConfig.read(config, disable_submodel)
    report = judge(trace(model, example, settings.matrix), settings)[0]
    add_clamp_findings(report, model, example, settings)
    return report


def adapt(
    model: nn.Module,
    example: Example,
    platform: str,
    *,
    retrain: bool | Sequence[str] = False,
    skip: Sequence[str] = (),
    toolchain: str | None = None,
    linger: str | None = None,
    config: ConfigSource = None,
    disable_submodel: Sequence[str] = (),
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> Adapted:
    """A new module without what would fail. `skip` names adaptations to leave out.

    `retrain=True` allows substitutions where nothing cheaper helps. A list names substitutions to make in any case.
    """
    settings = Settings(matrix or bundled_matrix(), platform, toolchain, linger, options=packer_options(options))
    settings.linger_config = LingerConfig.read(config, disable_submodel)
    adapted = _adapt(model, example, settings, retrain, skip)
    add_clamp_findings(adapted.report, adapted.model, example, settings)
    return adapted


def _adapt(
    model: nn.Module, example: Example, settings: Settings, retrain: bool | Sequence[str], skip: Sequence[str]
) -> Adapted:
    return avoiding_reports(
        lambda left_out: adapt_module(model, example, settings, retrain=retrain, skip=left_out), skip, settings.matrix
    )


def quantize(
    model: nn.Module,
    example: Example,
    platform: str,
    *,
    data: Iterable[Any],
    states: Mapping[int, int] | None = None,
    samples: int | None = None,
    retrain: bool | Sequence[str] = False,
    skip: Sequence[str] = (),
    toolchain: str | None = None,
    linger: str | None = None,
    config: ConfigSource = None,
    disable_submodel: Sequence[str] = (),
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> Quantized:
    """Adapt a trained float module, which stays as it is, and quantize it with Linger so that it keeps its accuracy.

    `data` yields inputs like `example`, at any batch size, and `samples` of them are drawn. `states={1: 1}` says that
    argument 1 is fed from output 1; each item of `data` is then a stream, which is a sequence of the other arguments.
    """
    try:
        from lnnkb.torch.quantization.pipeline import quantize_module
    except ImportError as error:
        if (error.name or "").startswith("lnnkb"):
            raise
        raise ToolchainError(
            f"quantize needs LISTENAI's Linger 3, which does not import here ({error}). Clone "
            "https://github.com/LISTENAI/linger, install it as its README says, and install lnnkb into that environment"
        ) from error
    settings = Settings(matrix or bundled_matrix(), platform, toolchain, linger, options=packer_options(options))
    settings.linger_config = LingerConfig.read(config, disable_submodel)
    unclamped = {**contents_of(config), "clamp_info": {"clamp_activation_value": None, "clamp_factor_value": None}}
    adapter = partial(_adapt, settings=settings, retrain=retrain, skip=skip)
    return quantize_module(model, example, settings, adapter, data, states or {}, samples, unclamped)
