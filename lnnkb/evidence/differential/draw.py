"""From a seed to a model, a platform and packer options. The same seed always gives the same case."""

import contextlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import onnx

from lnnkb.engine.options import PackerOptions
from lnnkb.engine.target import Target
from lnnkb.evidence.differential.chains import chain
from lnnkb.evidence.differential.layers import LAYERS
from lnnkb.evidence.differential.networks import NETWORKS
from lnnkb.evidence.differential.sketch import DeadEnd, Sketch
from lnnkb.evidence.differential.stretched import large_tensor, long_axis
from lnnkb.records.matrix import Matrix

_TIME = "t"
_TO_RUN = (*NETWORKS, *LAYERS, *[chain] * 6, *[long_axis] * 4)


@dataclass(frozen=True)
class Drawing:
    seed: int
    network: str
    platform: str
    model: onnx.ModelProto
    options: PackerOptions
    fixed: bool = False
    """Whether this is what `fix` made of the drawn graph."""

    @property
    def is_large(self) -> bool:
        return self.network == large_tensor.__name__


def draw(
    matrix: Matrix,
    release: str,
    seed: int,
    platforms: Sequence[str],
    risk: float | None = None,
    *,
    to_run: bool = False,
) -> Drawing:
    """With `to_run`, graphs are mostly meant to pack, and most are a few layers. Every third seed is large."""
    chance = random.Random(seed)
    platform, network = chance.choice(platforms), chance.choice(_TO_RUN if to_run else NETWORKS)
    options = _options(chance)
    if to_run and seed % 3 == 0:
        network = large_tensor
        # Without this, nearly all would overflow shared memory, and only `fix` would get them to run.
        options = replace(options, threshold4=chance.choice([options.threshold4, 65536, 131072]))
    drawn_risk = chance.choice([0.0, 0.0, 0.03] if to_run else [0.0, 0.03, 0.1, 0.2])
    sketch = Sketch(Target(matrix, platform, release, options), chance, drawn_risk if risk is None else risk)
    with contextlib.suppress(DeadEnd):
        network(sketch, _TIME if options.dynamic_shape else None)
    model = sketch.builder.finish()
    results = [node.outputs[0].name for node in sketch.builder.nodes if node.op_type not in ("Quant", "Dequant")]
    if len(results) > 2:
        if chance.random() < 0.06:
            options = replace(options, outputs=(chance.choice(results[1:]),))
        elif chance.random() < 0.04:
            options = replace(options, inputs=(chance.choice(results[:2]),))
        elif chance.random() < 0.08:
            options = replace(options, memory={**options.memory, chance.choice(results): "psram"})
    return Drawing(seed, network.__name__, platform, model, options)


def _options(chance: random.Random) -> PackerOptions:
    choices = (
        (0.15, "--threshold1", ["8192", "16384", "32768", "65536"]),
        (0.15, "--threshold2", ["32768", "65536", "131072"]),
        (0.2, "--threshold3", ["16384", "32768", "65536"]),
        (0.3, "--threshold4", ["4096", "16384", "65536", "65536", "131072"]),
        (0.12, "--dma_prefetch", ["False"]),
        (0.1, "-m", ["params:share-mem"]),
        (0.04, "-r", ["65536", "131072"]),
        (0.05, "-s", ["Remove_QuantDequant"]),
        (0.1, "-c", [f"{_TIME}=8:64:8", f"{_TIME}=16:32:4", f"{_TIME}=24:24:1", f"{_TIME}=40"]),
        (0.03, "--isstream", ["split_h", "split_w"]),
    )
    drawn = [(flag, chance.choice(values)) for probability, flag, values in choices if chance.random() < probability]
    return PackerOptions.parse([word for pair in drawn for word in pair])
