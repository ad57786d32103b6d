import pytest

import lnnkb
from lnnkb.checking import check_model
from lnnkb.engine import alike
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.graph.model import Dynamic, Node, Tensor, constant_tensor


@pytest.fixture
def ask(matrix):
    """Asks an expression of one Conv2dInt after another, on one target."""
    target = Settings(matrix).target("arcs")

    def ask(expression, name="x", shape=(1, 8, 4, 4), weights=(1,), **attributes):
        inputs = [Tensor(name, "int8", shape, shape), constant_tensor("w", "int8", (1,), weights)]
        node = Node("conv", "Conv2dInt", inputs, [Tensor("y")], attributes)
        facts = alike.operator_facts(node, target)
        return facts.evaluate(expression)

    return ask


@pytest.mark.parametrize(
    ("expression", "other"),
    [
        ("x.name", {"name": "other"}),
        ("w.values[0]", {"weights": (2,)}),
        ("x.shape[2]", {"shape": (1, 8, 5, 4)}),
        ("x.dynamic", {"shape": (1, 8, Dynamic(4), 4)}),
        ("has('pads')", {"pads": (0, 0, 0, 0)}),
        ("has('pads')", {"pads": [0, 0, 0, 0]}),
    ],
)
def test_an_answer_is_not_taken_for_a_node_that_differs(ask, expression, other):
    assert ask(expression) == ask(expression) != ask(expression, **other)


def test_a_tensor_is_always_the_nodes_own(ask):
    assert [ask("inputs", name=name)[0].name for name in "ab"] == ["a", "b"]


def test_sharing_changes_no_report(matrix, data, monkeypatch):
    models = sorted(data.glob("*.arcs.onnx"))
    settings = Settings(matrix, "arcs", options=PackerOptions(threshold4=4096))
    # Twice over on one target, so that the second round has every answer from the first.
    shared = [check_model(model, settings).to_json() for model in models * 2]
    assert settings.target("arcs").answers
    monkeypatch.setattr(alike, "_likeness", lambda _: None)
    assert shared == [lnnkb.check(model, "arcs", options=settings.options).to_json() for model in models] * 2
