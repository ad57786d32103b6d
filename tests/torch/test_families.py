"""What `lnnkb design` reads in a family's code is what PyTorch makes of it."""

import pytest
import torch

import lnnkb.torch
from lnnkb.design.code import Task
from lnnkb.design.sizing import size
from lnnkb.engine.settings import Settings
from lnnkb.records.matrix import Matrix


@pytest.mark.parametrize("family", Matrix().families, ids=lambda family: family.family)
@pytest.mark.parametrize(("chip", "grown"), [("arcs", 0), ("venusa", 3)])
def test_the_real_module_is_as_it_was_sized(matrix, family, chip, grown):
    shape = (*family.example[:-1], family.example[-1] // (1 + grown) + grown)
    depth = family.depth.least if grown else family.depth.usual
    sized = size(family, Task(shape, family.classes), family.widths[2], depth, Settings(matrix, chip))
    exec(sized.code, names := {})
    model, example = names["build"]()
    adapted = lnnkb.torch.adapt(model.eval(), example, chip)
    assert sized.fits and not adapted.changes and adapted.report.verdict == "supported"
    assert adapted.report.memory.share_mem_bytes == sized.costs["share_mem_bytes"]
    # Folded into its convolution, a batch norm leaves one bias for each channel.
    norms = sum(layer.num_features for layer in model.modules() if isinstance(layer, torch.nn.BatchNorm2d))
    assert sum(parameter.numel() for parameter in model.parameters()) - norms == sized.parameters
    if isinstance(example, tuple):
        outputs = model(*example)
        assert [outputs[kept].shape for kept in names["STATES"].values()] == [state.shape for state in example[1:]]
