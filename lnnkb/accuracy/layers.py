"""What quantization does to one layer, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Cause = Literal["weights", "saturation", "rounding"]
_UNUSED_RANGE = 4


@dataclass(frozen=True, slots=True)
class LayerNoise:
    name: str
    takes_input: bool
    """Whether it quantizes the model's own input."""
    snr_db: float
    """Of its output, if its input were exact."""
    share: float
    """Its part of the noise at the model's outputs."""
    saturated: float
    """The part of its values that lie beyond `reach`."""
    scale: float
    reach: float
    """The largest value that the scale holds."""
    peak: float
    """The largest value in the float model."""
    cause: Cause
    quantizer: str
    """The path of Linger's quantizer for it."""

    @property
    def next_step(self) -> str:
        if self.cause == "weights":
            return (
                "Its weights lose most, since they share one scale. Fine-tune the result's model, or train the float "
                "model with weight decay, and with ReLU between this layer and its neighbours."
            )
        extent = f"Its values reach {self.peak:.3g}, and its scale holds {self.reach:g}."
        if self.cause == "saturation" and self.scale <= 1:
            return f"{extent} Linger has no coarser scale, so make the values smaller before they get here."
        if self.cause == "saturation":
            return f"{extent} Quantize again with more data of this kind, or bound the values in training."
        if self.reach > _UNUSED_RANGE * self.peak:
            return f"{extent} Its steps are too coarse: bring it and the tensors that it is joined with to one size."
        if self.takes_input:
            return f"{extent} Give each feature a mean of 0 and the same spread, ahead of the model."
        return f"{extent} Eight bits are few for that spread; fine-tune the result's model."


def worst_of(layers: Iterable[LayerNoise]) -> list[LayerNoise]:
    return sorted(layers, key=lambda layer: -layer.share)[:3]
