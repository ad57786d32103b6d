"""Which class an output names, to hold against the labels."""

from __future__ import annotations

import numpy as np

from lnnkb.accuracy.dataset import LABELS, Dataset
from lnnkb.errors import UsageError
from lnnkb.graph.model import Tensor
from lnnkb.reference.values import Array
from lnnkb.repair.islands import moves


def share_right(outputs: Array, dataset: Dataset, rows: slice, tensor: Tensor) -> float:
    """The sum over these samples. `outputs` are those of each sample's last call, and `tensor` is their source.

    Labels with further axes name a class for each position, and a sample counts by its share of right ones.
    """
    assert dataset.labels is not None
    scores, labels = (_squeezed(values) for values in (outputs, dataset.labels[rows]))
    what = f"{dataset.path}: the {LABELS}"
    if labels.dtype.kind not in "biuf" or (labels != np.round(labels.astype(np.float64))).any():
        raise UsageError(f"{what} must be whole numbers that name classes; to compare other outputs, use --float")
    if _source(tensor) == "ArgMax" and scores.shape == labels.shape:
        chosen, classes = scores, np.inf
    elif scores.ndim == labels.ndim == 1:
        chosen, classes = scores > (0.5 if "Sigmoid" in _source(tensor) else 0), 2
    else:
        if scores.shape == labels.shape and scores.ndim == 2 and ((labels != 0).sum(1) == 1).all():
            labels = labels.argmax(1)
        fitting = [at for at in (1, scores.ndim - 1) if scores.shape[:at] + scores.shape[at + 1 :] == labels.shape]
        if not fitting or scores.ndim < 2:
            found = f"{list(dataset.labels.shape)} do not fit the output {tensor.name}, {list(outputs.shape[1:])}"
            raise UsageError(f"{what} of {found}; give one class for each sample, or for each of its positions")
        chosen, classes = scores.argmax(fitting[0]), scores.shape[fitting[0]]
    if labels.min() < 0 or labels.max() >= classes:
        found = f"{dataset.labels.min():g} to {dataset.labels.max():g}"
        raise UsageError(f"{what} range from {found}, and the model's classes from 0 to {classes - 1:g}")
    return float((chosen == labels).reshape(len(labels), -1).mean(1).sum())


def _squeezed(values: Array) -> Array:
    return values.reshape(len(values), *(size for size in values.shape[1:] if size != 1))


def _source(tensor: Tensor) -> str:
    node = tensor.producer
    while node and (node.op_type == "Dequant" or moves(node)):
        node = next(node.reads()).producer
    return node.op_type if node else ""
