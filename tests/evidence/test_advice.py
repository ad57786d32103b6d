"""Advice that changes what a node says, so that no probe can hold it against the node's own reference."""

import pytest

from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.simulate import simulate

ONE_CHANNEL = {"C": 1}
NO_PREFETCH = {"options": "--dma_prefetch False"}


@pytest.mark.parametrize(
    ("operator", "meant", "written"),
    [
        ("LSTMInt", {**NO_PREFETCH, "batch_first": 1}, {**NO_PREFETCH, "batch_first": 0}),
        ("iqPad", {**ONE_CHANNEL, "mode": "reflect"}, {**ONE_CHANNEL, "mode": "replicate"}),
        ("iqPad", {**ONE_CHANNEL, "mode": "replicate"}, {**ONE_CHANNEL, "mode": "reflect"}),
    ],
)
def test_the_advised_node_computes_what_was_meant(matrix, packer, simulator, operator, meant, written):
    original, advised = (build_probe(matrix, operator, probe, "arcs", packer.version) for probe in (meant, written))
    outcomes = [
        simulate(original.model, packer.pack(it.model, "arcs", it.options.arguments()), simulator).outcome
        for it in (original, advised)
    ]
    assert outcomes == ["mismatch", "matched"]
