"""Each repair's own probes, held against the reference arithmetic. No vendor tool is needed."""

import numpy as np
import pytest

from lnnkb.engine.settings import Settings
from lnnkb.evidence.probes import build_probe
from lnnkb.graph.reader import read_graph
from lnnkb.records.matrix import Matrix
from lnnkb.reference import evaluate, random_inputs
from lnnkb.repair.fixing import fix_model

MATRIX = Matrix()
# As a share of the largest output. It tells a rounding from a fault; the records state each repair's own error.
APPROXIMATE_ERROR = 0.1


def measured_probes():
    """Each probe once, where the real toolchain bore it out, with the platforms taking turns."""
    for repair in MATRIX.repairs:
        for turn, trial in enumerate(repair.trials):
            places = sorted(key for key, level in trial.evidence.items() if level in ("packed", "matched"))
            if places:
                yield pytest.param(repair, trial, *places[turn % len(places)].split("/"), id=trial.rule)


def outputs(model, inputs, platform):
    graph = read_graph(model)
    values = evaluate(graph, inputs, platform)
    return np.concatenate([values[tensor.name].real.ravel() for tensor in graph.outputs])


@pytest.mark.parametrize(("repair", "trial", "release", "platform"), list(measured_probes()))
def test_a_repair_keeps_the_values_of_its_probe(repair, trial, release, platform):
    probe = trial.probes.reject
    built = build_probe(MATRIX, probe["op"], probe, platform, release)
    settings = Settings(MATRIX, platform, release, options=built.options)
    fix = fix_model(built.model, settings, approximate=repair.grade != "exact", first=repair.repair)
    assert repair.repair in [step.repair for step in fix.applied], fix.declined
    graph = read_graph(built.model)
    largest = {name: most for name, (_, most, _) in built.options.dynamic_shape.items()}
    shapes = {
        x.name: [size or largest[name] for size, name in zip(x.shape, x.dim_names, strict=True)] for x in graph.inputs
    }
    steps = random_inputs(graph, seed=7, shapes=shapes)
    if repair.grade != "exact":  # a state's range may narrow
        steps = {name: data // 4 if data.dtype.kind == "i" else data / 8 for name, data in steps.items()}
    values = evaluate(graph, steps, platform)
    inputs = {name: values[name].real if values[name].dequantized else data for name, data in steps.items()}
    want, got = (outputs(model, inputs, platform) for model in (built.model, fix.model))
    error = 0 if repair.grade == "exact" else APPROXIMATE_ERROR * np.abs(want).max()
    assert want.any()
    np.testing.assert_allclose(got, want, rtol=0, atol=error + 1e-9)


def test_nearly_every_repair_has_such_a_probe():
    covered = {case.values[0].repair for case in measured_probes()}
    assert len(covered) > 0.9 * len(MATRIX.repairs)
