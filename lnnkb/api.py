"""The Python API. Unusable input raises `LnnkbError`; everything else is in the `Report`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from lnnkb.checking import check_model, examine_model
from lnnkb.costs.profile import Profile
from lnnkb.engine.linger_config import ConfigSource, LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Budget, Settings
from lnnkb.queries.node import check_lone_node
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import Stage
from lnnkb.repair.result import Fix

if TYPE_CHECKING:
    from onnx import ModelProto, NodeProto

    from lnnkb.queries.answers import QueryReport


def check(
    model: str | os.PathLike[str] | ModelProto,
    platform: str | None = None,
    *,
    toolchain: str | None = None,
    linger: str | None = None,
    input_shapes: Mapping[str, Sequence[int]] | None = None,
    through: Stage | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
    budget: Budget | None = None,
    states: Mapping[str, str] | None = None,
    config: ConfigSource = None,
    disable_submodel: Sequence[str] = (),
) -> Report:
    """Judge a model, given as a path or a ModelProto. `options` are tpacker's, such as `["--threshold4", "65536"]`.

    `states` gives, by an input's name, the output that is fed back into it. For a float model, `config` and
    `disable_submodel` are what `linger.init` will be given.
    """
    settings = Settings(
        matrix or bundled_matrix(), platform, toolchain, linger, input_shapes or {}, through, packer_options(options)
    )
    settings.budget, settings.states = budget or Budget(), states or {}
    settings.linger_config = LingerConfig.read(config, disable_submodel)
    return check_model(model, settings)


def profile(
    model: str | os.PathLike[str] | ModelProto,
    platform: str | None = None,
    *,
    toolchain: str | None = None,
    linger: str | None = None,
    input_shapes: Mapping[str, Sequence[int]] | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> Profile:
    """Count a model's MACs and bytes layer by layer, and give its inputs and outputs as the package will have them."""
    settings = Settings(
        matrix or bundled_matrix(), platform, toolchain, linger, input_shapes or {}, None, packer_options(options)
    )
    return examine_model(model, settings).profile()


def check_node(
    node: NodeProto,
    platform: str | None = None,
    *,
    inputs: Sequence[str] = (),
    toolchain: str | None = None,
    through: Stage | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> Report:
    """Judge one node. `inputs` describes its tensors, such as `["int8[1,3,32,32]"]`; the others stay open."""
    settings = Settings(
        matrix or bundled_matrix(), platform, toolchain, through=through, options=packer_options(options)
    )
    return check_lone_node(node, settings, inputs)


def query(
    operator: str,
    platform: str,
    *,
    attributes: Mapping[str, Any] | None = None,
    inputs: Sequence[str | Sequence[int]] = (),
    toolchain: str | None = None,
    linger: str | None = None,
    through: Stage | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
) -> QueryReport:
    """Ask about a call such as `"nn.Conv2d(16, 32, 3)"` with `inputs=[(1, 16, 32, 32)]`, or about any name.

    With `attributes` or typed `inputs` the question is about one node, and what is left out is listed in `depends_on`.
    """
    from lnnkb.queries.asking import Adviser  # a check of an export need not load it

    settings = Settings(
        matrix or bundled_matrix(), platform, toolchain, linger, through=through, options=packer_options(options)
    )
    return Adviser(settings, platform).ask(operator, attributes or {}, inputs)


def fix(
    model: str | os.PathLike[str] | ModelProto,
    platform: str | None = None,
    *,
    approximate: bool = False,
    skip: Sequence[str] = (),
    toolchain: str | None = None,
    input_shapes: Mapping[str, Sequence[int]] | None = None,
    through: Stage | None = None,
    options: PackerOptions | Sequence[str] = (),
    matrix: Matrix | None = None,
    states: Mapping[str, str] | None = None,
) -> Fix:
    """Repair a copy of a Linger export. Nothing is written until the result's `save` is called."""
    from lnnkb.repair.fixing import fix_model  # needs numpy and onnx, which a check does not

    settings = Settings(
        matrix or bundled_matrix(), platform, toolchain, None, input_shapes or {}, through, packer_options(options)
    )
    settings.states = states or {}
    return fix_model(model, settings, approximate=approximate, skip=skip)


@cache
def bundled_matrix() -> Matrix:
    return Matrix()


def packer_options(options: PackerOptions | Sequence[str]) -> PackerOptions:
    return options if isinstance(options, PackerOptions) else PackerOptions.parse(options)
