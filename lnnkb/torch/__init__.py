"""Checking and adapting a PyTorch module before Linger sees it. Needs torch 2, and no vendor tool."""

from __future__ import annotations

from collections.abc import Sequence

try:
    from torch import nn
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("lnnkb.torch needs PyTorch 2: pip install torch", name="torch") from error

from lnnkb.api import bundled_matrix, packer_options
from lnnkb.engine.linger_config import ConfigSource, LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import Stage
from lnnkb.torch.adapting import adapt_module
from lnnkb.torch.checking import judge
from lnnkb.torch.result import Adapted, Change, ModuleReport
from lnnkb.torch.tracing import Example, trace

__all__ = ["Adapted", "Change", "ModuleReport", "adapt", "check"]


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
    return judge(trace(model, example, settings.matrix), settings)[0]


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
    return adapt_module(model, example, settings, retrain=retrain, skip=skip)
