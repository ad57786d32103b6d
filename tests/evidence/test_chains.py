import contextlib
import random

from lnnkb.engine.target import Target
from lnnkb.evidence.differential.chains import chain
from lnnkb.evidence.differential.sketch import DeadEnd, Sketch
from lnnkb.graph.reader import read_graph
from lnnkb.reference import evaluate, random_inputs


def test_inferred_shapes_of_random_chains_are_those_that_the_reference_computes(matrix):
    seen = set()
    for seed in range(80):
        sketch = Sketch(Target(matrix, "arcs", "3.0.4"), random.Random(seed), 0.0)
        with contextlib.suppress(DeadEnd):
            chain(sketch, None)
        graph = read_graph(sketch.builder.finish())
        values = evaluate(graph, random_inputs(graph, seed))
        for node in sketch.builder.nodes:
            result = node.outputs[0]
            if result.name in values and result.true_shape is not None:
                assert values[result.name].data.shape == result.true_shape, (seed, node.name)
                seen.add(sketch.builder.target.operator(node.op_type).name)
    assert seen >= {"iqAdd", "iqMul", "iqCat", "Transpose", "Slice", "SoftmaxInt", "LayerNormInt", "LSTMInt"}
