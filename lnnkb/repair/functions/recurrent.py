"""Repairs of recurrent layers."""

from collections.abc import Iterator

import numpy as np

from lnnkb.graph.model import Node, Tensor
from lnnkb.reference.values import rescale, saturate
from lnnkb.repair import blocks
from lnnkb.repair.functions.registry import edit
from lnnkb.repair.islands import is_quantized, moves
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
    """The kernel keeps its state at scale_o, so that must be scale_h."""
    scale, declared = site.attribute("scale_h"), site.attribute("scale_o")
    if "has_hidden" not in site.node.attributes:
        _gives_only_its_sequence(site)
        y, *_ = site.repeat(site.node, site.x, scale_o=scale)
        site.replace(site.y, blocks.rescale(site, y, declared))
        return
    # These Linger releases train the next layers on the state itself, so they must read it at its own scale.
    readings = list(dict.fromkeys(_scale_readings(site, site.y)))
    biased = [node for node, name in readings if name == "scale_x" and len(node.inputs) > 2 and node.inputs[2]]
    require(
        all(site.operator(node) in site.constants["biased"] for node in biased), "a reader cannot take another scale"
    )
    biases = [rescale(site.array(node.inputs[2]), scale / declared, "floor") for node in biased if node.inputs[2]]
    require(all(np.array_equal(bias, saturate(bias, 32)) for bias in biases), "a reader's bias would overflow")
    for node, bias in zip(biased, biases, strict=True):
        node.inputs[2] = site.constant(bias, "int32")
    for node, name in [(site.node, "scale_o"), *readings]:
        node.attributes[name] = scale


def _scale_readings(site: Site, sequence: Tensor) -> Iterator[tuple[Node, str]]:
    """Each node that reads the sequence's steps, with the attribute in which it states their scale."""
    pending = [sequence]
    for tensor in pending:
        for reader in dict.fromkeys(tensor.consumers):
            if moves(reader, tensor):
                pending += reader.outputs
            elif site.operator(reader) == "Dequant":
                yield reader, "scale_o"
            elif _joins_directions(site, reader):
                yield from ((part.producer, "scale_o") for part in reader.reads() if part.producer)
                yield from ((reader, name) for name in reader.attributes if name.startswith("scale_"))
                pending += reader.outputs
            elif site.operator(reader) not in ("Shape", "ArgMax"):
                for index in (index for index, source in enumerate(reader.inputs) if source is tensor):
                    names = (f"scale_x_{index}", ("scale_x", "scale_y", "")[min(index, 2)])
                    stated = [name for name in names if name in reader.attributes]
                    require(stated, f"{reader.op_type} reads it without stating a scale")
                    yield reader, stated[0]


def _joins_directions(site: Site, node: Node) -> bool:
    """A concatenation of sequences at one scale, which Linger trains without rounding or saturating them."""
    stated = {value for name, value in node.attributes.items() if name.startswith("scale_")}
    kept = {part.producer.attributes.get("scale_h") if part.producer else None for part in node.reads()}
    return site.operator(node) == "iqCat" and len(stated) == 1 and kept == {site.attribute("scale_h")}


@edit
def quantize_initial_state(site: Site) -> None:
    require(site.attribute("has_hidden", 0) and not is_quantized(site, site.input(1)), "it has no state in floats")
    if any(state.is_output for state in site.node.outputs[1:2]):
        state_from_sequence(site)  # a state that is fed back must change its type at both ends at once
    site.node.inputs[1] = site.add("Quant", [site.input(1)], data_bits=8, scale_x=site.attribute("scale_h"))


@edit
def state_from_sequence(site: Site) -> None:
    """The last state is the last step of the sequence, in the direction of travel."""
    require(site.attribute("scale_o") == site.attribute("scale_h"), "its sequence is not at the state's scale")
    time, state = 1 if site.attribute("batch_first") else 0, site.node.outputs[1]
    steps = site.fixed_dims(site.y)[time]
    last = blocks.take(site, site.y, time, [steps - 1 if site.attribute("go_forward") else 0])
    shape = site.constant([1, site.dims(site.y)[1 - time], site.dims(site.y)[2]], "int64")
    last = site.add("Reshape", [last, shape])
    site.replace(state, site.add("Dequant", [last], scale_o=site.attribute("scale_h")) if state.is_output else last)


@edit
def last_state_from_sequence(site: Site) -> None:
    sequence, state = site.node.outputs[:2]
    require(site.attribute("scale_o") == site.attribute("scale_h"), "its sequence has another scale than its state")
    axis = 1 if site.attribute("batch_first") else 0
    step = site.fixed_dims(sequence)[axis] - 1 if site.attribute("go_forward") else 0
    site.replace(state, blocks.reshape(site, blocks.take(site, sequence, axis, [step]), site.dims(state)))
