import pytest

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node, Tensor
from lnnkb.records.matrix import Matrix
from lnnkb.records.problems import InvalidMatrix

ROWS = "input_rows(shape=x.shape, kernel=[3, 3], strides=[1, 1], channel_step=step, width_step={}, limit=4096)"
CUT = "equal_bands(rows_in=4, rows_out=4, reach=1, stride=1, step_rows=2)"


def test_the_fields_of_a_plan_are_names_of_the_operator(tmp_path, write):
    record = f"""
        operator: Abs
        let: {{spare: 4096 - rows.band_bytes, step: 8}}
        plans:
          rows:
            value: "{ROWS.format(8)}"
            cases: [{{platforms: [arcs], value: "{ROWS.format(4)}"}}]
    """
    matrix = Matrix(write(tmp_path, {"runtime/ours.yaml": record}))
    node = Node("node", "Abs", [Tensor("x", "int8", (1, 3, 5, 10))], [])
    for platform, expected in (("arcs", (96, 3808)), ("venus", (128, 3712))):
        assert NodeFacts(node, Target(matrix, platform, "3.0.4")).evaluate("[row_bytes, spare]") == expected


def test_each_fault_is_named(tmp_path, write):
    record = f"""
        operator: Abs
        let: {{step: 8, band: 1, first: second + 1, second: first}}
        plans:
          cut: "{CUT}"
          plain: 1 + 1
          mixed: {{value: "{CUT}", cases: [{{platforms: [arcs], value: "{ROWS.format(4)}"}}]}}
    """
    with pytest.raises(InvalidMatrix) as refused:
        Matrix(write(tmp_path, {"runtime/ours.yaml": record})).platform("arcs")
    for cause in ("'band' is already in use", "in a circle", "one call of a plan function", "the same fields"):
        assert any(cause in problem.message for problem in refused.value.problems)
