"""A graph's inputs and outputs as a caller meets them: under the package's names, and paired as state."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from lnnkb.graph.model import Graph, Tensor

if TYPE_CHECKING:
    from onnx import ModelProto

_STATE_KEY = "lnnkb.v1.state."
"""With an input's name, the key of the model's metadata that names the output which feeds it."""


def stored_states(model: ModelProto) -> dict[str, str]:
    entries = ((str(entry.key), str(entry.value)) for entry in model.metadata_props)
    return {key.removeprefix(_STATE_KEY): value for key, value in entries if key.startswith(_STATE_KEY)}


def store_states(model: ModelProto, states: Mapping[str, str]) -> None:
    """In place of the pairs that the model had."""
    for entry in [entry for entry in model.metadata_props if str(entry.key).startswith(_STATE_KEY)]:
        model.metadata_props.remove(entry)
    for fed, kept in states.items():
        model.metadata_props.add(key=_STATE_KEY + fed, value=kept)


def paired_outputs(graph: Graph, packed_names: Collection[str]) -> list[str | None]:
    """The package's name for each output of the graph; None where it has none."""
    names = [next((name for name in _aliases(tensor) if name in packed_names), None) for tensor in graph.outputs]
    unclaimed = (name for name in packed_names if name not in names)
    return [name or next(unclaimed, None) for name in names]


def _aliases(output: Tensor) -> Iterator[str]:
    """When the packer removes the nodes that end a graph, the output takes the name of a tensor before them."""
    tensor: Tensor | None = output
    while tensor:
        yield tensor.name
        tensor = tensor.producer.inputs[0] if tensor.producer and tensor.producer.inputs else None
