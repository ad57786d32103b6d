"""What `lnnkb.torch.quantize` leaves in an export's metadata about its agreement with the float model."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnx import ModelProto

_KEY = "lnnkb.v1.lost"


def stored_loss(model: ModelProto) -> str | None:
    """The figures that showed the function lost. Empty if it was not, and None for a model from elsewhere."""
    return next((str(entry.value) for entry in model.metadata_props if entry.key == _KEY), None)


def store_loss(model: ModelProto, figures: str) -> None:
    model.metadata_props.add(key=_KEY, value=figures)
