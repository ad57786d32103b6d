"""Repairs of recurrent layers."""

import numpy as np

from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.site import Site, require


def _gives_only_its_sequence(site: Site) -> None:
    require(not any(it.consumers or it.is_output for it in site.node.outputs[1:]), "its last state is in use")
    require(all(tensor and tensor.constant for tensor in site.node.inputs[1:]), "it has an initial state")


@edit
def square_sequence(site: Site) -> None:
    """The packer takes the number of features for the number of steps, so make the two equal with zeros."""
    _gives_only_its_sequence(site)
    first, second, features = site.fixed_dims(site.x)
    batch, steps = (first, second) if site.attribute("batch_first") else (second, first)
    require(batch == 1, "it has a batch")
    side = max(steps, features)
    require(side <= site.constants["longest"], "the padded sequence would be too long")
    # The added steps come last in the direction of travel, where no real step depends on them.
    skipped = 0 if site.attribute("go_forward") else side - steps
    x = blocks.pad(site, blocks.reshape(site, site.x, (1, steps, features)), 2, 0, side - features)
    x = blocks.pad(site, x, 1, skipped, side - steps - skipped)
    weights = site.constant(np.pad(site.array(site.input(1)), [(0, 0), (0, side - features)]))
    y, *_ = site.repeat(site.node, x, weights, batch_first=1, input_size=side)
    y = blocks.take(site, y, 1, range(skipped, skipped + steps))
    site.replace(site.y, blocks.reshape(site, y, site.dims(site.y)))


@edit
def rescale_sequence(site: Site) -> None:
    _gives_only_its_sequence(site)
    y, *_ = site.repeat(site.node, site.x, scale_o=site.attribute("scale_h"))
    site.replace(site.y, blocks.rescale(site, y, site.attribute("scale_o")))
