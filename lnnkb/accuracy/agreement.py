"""How near a quantized model's outputs are to the float model's, summed up in constant memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10

import numpy as np

from lnnkb.reference.values import Array

BEST_DB = 99.0
"""Stands for no noise at all, since JSON has no infinity."""
_LEAST_DB, _LEAST_DB_OF_VARIATION = 10.0, 1.0


def decibels(signal: float, noise: float) -> float:
    if not noise:
        return BEST_DB
    return round(min(max(10 * log10(signal / noise), -BEST_DB), BEST_DB), 1) if signal / noise > 0 else -BEST_DB


@dataclass(frozen=True, slots=True)
class Agreement:
    snr_db: float
    """The signal-to-noise ratio of the worst output."""
    top1: float | None
    """How often the same entry is the largest; None unless the first output is one row of scores."""
    lost: bool
    """Whether the model no longer computes the float model's function."""

    def __str__(self) -> str:
        ratio = f"signal-to-noise ratio {self.snr_db:.1f} dB"
        return ratio if self.top1 is None else f"top-1 agreement {self.top1:.1%}, {ratio}"


class AgreementMeter:
    """Outputs come as arrays whose first axis counts samples."""

    def __init__(self) -> None:
        self._outputs: list[_Sums] = []
        self._same = self._compared = 0

    def add(self, wanted: Sequence[Array], found: Sequence[Array]) -> None:
        self._outputs = self._outputs or [_Sums() for _ in wanted]
        for sums, one, other in zip(self._outputs, wanted, found, strict=True):
            sums.add(*(np.asarray(rows, np.float64).reshape(len(one), -1) for rows in (one, other)))

    def add_choices(self, wanted: Array, found: Array) -> None:
        # A mask lies between 0 and 1 as probabilities do, but adds up to more, and its largest entry means nothing.
        is_mask = wanted.min() >= 0 and wanted.max() <= 1 and wanted.sum() > 1.01 * len(wanted)
        if sum(size > 1 for size in wanted.shape[1:]) == 1 and not is_mask:
            one, other = (rows.reshape(len(wanted), -1).argmax(1) for rows in (wanted, found))
            self._same += int((one == other).sum())
            self._compared += len(one)

    def result(self) -> Agreement:
        snr = min(decibels(sums.signal, sums.noise) for sums in self._outputs)
        varying = min(decibels(sums.variation, sums.noise) for sums in self._outputs)
        top1 = self._same / self._compared if self._compared else None
        return Agreement(snr, top1, snr < _LEAST_DB or varying < _LEAST_DB_OF_VARIATION)


class _Sums:
    def __init__(self) -> None:
        self.count, self.signal, self.noise = 0, 0.0, 0.0
        self.total: Array = np.zeros(1)

    def add(self, wanted: Array, found: Array) -> None:
        self.count += len(wanted)
        self.total = self.total + wanted.sum(0)
        self.signal += float(np.square(wanted).sum())
        self.noise += float(np.square(found - wanted).sum())

    @property
    def variation(self) -> float:
        """The signal without its mean over the samples, which a model that ignores its input could give too."""
        varying = self.signal - float(np.square(self.total).sum()) / self.count
        return varying if varying > 1e-9 * self.signal else self.signal
