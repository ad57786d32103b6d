"""What Linger's configuration means for one construct, and for the model as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lnnkb.engine.linger_config import Quantization
from lnnkb.engine.places import module_of
from lnnkb.graph.model import Node
from lnnkb.preflight.exporter import Exporter
from lnnkb.preflight.modules import place_of

if TYPE_CHECKING:
    from lnnkb.records.models.export import Export


@dataclass(frozen=True, slots=True)
class Widths:
    input: int
    weights: int
    output: int
    rounding: str | None


def module_path(node: Node) -> str:
    place = place_of(node)
    if place.call and place.path and "batch-norm" not in node.marks:
        return place.path[-1]
    # A node of a traced module is named by its path, and then perhaps by its call and a number.
    return module_of(node.root) or (place.path[-1] if place.path else re.split("[/#]", node.root.name)[0])


def is_layer(record: Export, node: Node) -> bool:
    """Whether Linger quantizes it by replacing its module."""
    return not record.tensor_operation and "function" not in node.marks


def is_disabled(record: Export, node: Node, exporter: Exporter) -> bool:
    """Calls on a quantized tensor are quantized even in a disabled module, unless that is given real values."""
    config, globs = exporter.config, exporter.release.disables_by_glob
    return (
        bool(config.disabled) and (globs or is_layer(record, node)) and config.disables(module_path(node), globs=globs)
    )


def widths_of(record: Export, node: Node, exporter: Exporter) -> Widths:
    config, defaults = exporter.config, exporter.common_attributes
    stated = config.of_layer(module_path(node)) if config.parts and is_layer(record, node) else config.general
    activations = stated.activate_bits or defaults.get("o_bits", 8)
    weights = stated.weight_bits or defaults.get("parameter_bits", 8)
    rounding = stated.round_mode if "quant_mode" in defaults else None
    return Widths(stated.input_bits or activations, weights, stated.output_bits or activations, rounding)


def configuration_notes(nodes: list[Node], exporter: Exporter) -> Iterator[str]:
    config, platform = exporter.config, exporter.target.platform
    yield from config.notes
    if config.platform and config.platform != platform.spelling:
        yield (
            f"Warning: Linger's configuration has platform {config.platform}. "
            f"For {platform.platform} it must say {platform.spelling}."
        )
    paths = [module_path(node) for node in nodes] if config.parts or config.disabled else []
    if idle := config.unmatched(paths, globs=exporter.release.disables_by_glob):
        reason = "no layer lies under" if any(paths) else "the file names no modules, and so nothing is applied for"
        yield f"Warning: of Linger's configuration, {reason} {', '.join(idle)}."


def described(exporter: Exporter) -> str:
    config = exporter.config
    stated = [str(config.general)] if config.general != Quantization() else []
    stated += [f"{len(config.parts)} modules configured apart"] if config.parts else []
    stated += [f"{', '.join(config.disabled)} disabled"] if config.disabled else []
    return f"with {'; '.join(stated)}" if stated else "at 8 bits"
