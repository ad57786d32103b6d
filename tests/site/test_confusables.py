import json

import numpy as np
import pytest

import lnnkb
from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.worked import compute, describe_value, example_values
from lnnkb.graph.reader import read_graph
from lnnkb.records.matrix import Matrix
from lnnkb.reference import evaluate, random_inputs
from lnnkb.reference.inputs import input_value


def note_called(matrix, name):
    return next(note for note in matrix.confusables if note.confusable == name)


@pytest.mark.parametrize(
    ("note", "member", "result"),
    [
        ("gather", "Gather", "[[[30, 40], [10, 20]], [[10, 20], [30, 40]]]"),
        ("gather", "GatherElements", "[[30, 20], [10, 40]]"),
        ("gather", "GatherND", "[30, 20]"),
        ("max", "ArgMax", "int64 [[[[1], [0]]]]"),
        ("matmul", "LinearInt", "int8 [[24, 56]] at scale 16, meaning [[1.5, 3.5]]"),
        ("composite", "SiLU", "[-0.238, -0.189, 0.731, 2.858]"),
    ],
)
def test_worked_examples(matrix, note, member, result):
    record = note_called(matrix, note)
    calls = next(it.example for it in record.members if it.name == member)
    assert describe_value(compute(calls, example_values(record))) == result


def test_each_alternative_computes_what_it_stands_in_for(matrix):
    pairs = [(note, recipe) for note in matrix.confusables for recipe in note.recipes if recipe.equals]
    assert len(pairs) >= 10
    for note, recipe in pairs:
        graph = read_graph(build_probe(matrix, recipe.operator, recipe.probe, "arcs", "3.0.4").model)
        steps = random_inputs(graph, 0, {it.name: it.shape for it in graph.inputs})
        steps = {name: data >> 1 for name, data in steps.items()}  # clear of saturation
        inputs = {it.name: input_value(it, steps[it.name]).real.astype(np.float32) for it in graph.inputs}
        actual = evaluate(graph, steps)[graph.outputs[0].name]
        meant = compute(recipe.equals, example_values(note) | inputs).real
        step = 1 / actual.scale
        assert np.abs(meant).max() > 4 * step, recipe.rule
        np.testing.assert_allclose(actual.real.ravel(), meant.ravel(), atol=1.01 * step, err_msg=recipe.rule)


def test_every_recipe_matched_on_the_simulator(matrix):
    recipes = [recipe for record in (*matrix.confusables, *matrix.blocks) for recipe in record.recipes]
    levels = {
        (it.rule, name): level
        for it in recipes
        for name, level in it.evidence.items()
        if name.startswith(("3.0.4/", "3.0.10/"))
    }
    assert len(levels) > 90
    # That release's softmax writes beyond the planned memory until `fix` makes room for it.
    overrun = {(rule, "3.0.4/venusa") for rule in ("BmmInt/direct/attention", "SoftmaxInt/direct/probabilities")}
    assert {key for key, level in levels.items() if level != "matched"} == overrun


def test_an_unmeasured_recipe_does_not_weaken_a_claim(extended):
    assert note_called(extended, "hostile").recipes[0].evidence["3.0.4/arcs"] == "none"
    assert extended.rules("Relu/direct")[0].evidence["3.0.4/arcs"] == "matched"


def test_a_recipe_for_an_unknown_operator_is_refused(tmp_path):
    record = {"format_version": 1, "blocks": "mine", "title": "T", "summary": "S"}
    record["recipes"] = [{"id": "one", "title": "T", "operator": "Conv2dIn"}]
    (tmp_path / "blocks").mkdir()
    (tmp_path / "blocks" / "mine.yaml").write_text(json.dumps(record))
    with pytest.raises(lnnkb.RecordError, match="unknown operator 'Conv2dIn'"):
        Matrix(tmp_path)


@pytest.mark.parametrize(
    ("name", "note"), [("GatherND", "gather"), ("Gather", "gather"), ("Gathr", "gather"), ("nn.ReLU6", "clip")]
)
def test_query_points_to_the_note_once(run, name, note):
    assert run("query", name, "-p", "arcs").output.count(f"lnnkb explain confusables/{note}") == 1


def test_check_points_to_a_note_only_where_the_operator_is_the_fault(run, matrix, data, tmp_path):
    model = tmp_path / "max.onnx"
    model.write_bytes(build_probe(matrix, "ReduceMax", {}, "arcs", "3.0.4").model.SerializeToString())
    assert "lnnkb explain confusables/max" in run("check", model).output
    assert "confusables" not in run("check", data / "resnet_stem7.arcs.onnx").output


def test_explain_shows_every_note(run, matrix):
    notes = matrix.confusables
    assert len(notes) >= 12
    for note in notes:
        shown = run("explain", f"confusables/{note.confusable}")
        assert shown.exit_code == 0 and note.title in shown.output and "arcs: matched" in shown.output


def test_explain_lists_the_notes_when_one_is_misspelled(run):
    shown = run("explain", "confusables/maxx")
    assert shown.exit_code == 2 and "confusables/max," in shown.output
