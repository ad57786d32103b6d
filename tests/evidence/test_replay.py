"""`verify --replay` needs no vendor tool, and notices edits that no rule's own evidence would show."""

import json

import pytest

import lnnkb
from lnnkb.evidence.drift import drift
from lnnkb.evidence.examine import Examiner
from lnnkb.evidence.jobs import Ledger
from lnnkb.records.models.evidence import Observation


@pytest.fixture
def replayed(run, no_tools):
    def replay(rules, folder, *more):
        result = run("verify", rules, "--replay", "--toolchain", "3.0.4", "--matrix", folder, "--format", "json", *more)
        return result.exit_code, json.loads(result.stdout)

    return replay


def test_a_wrong_workspace_is_reported_apart_from_the_limits(replayed, matrix_copy, edit_data):
    edit_data(matrix_copy / "operators/SoftmaxInt.yaml", lambda data: data["memory"].update(workspace=77777))
    status, answer = replayed("SoftmaxInt/length", matrix_copy)
    assert (status, answer["problems"], answer["drift"]) == (1, [], [])
    assert "the packer plans" in answer["memory"][0]


@pytest.mark.parametrize(
    ("file", "change", "rules"),
    [
        ("rewrites/fuse-activation.yaml", lambda data: data["operators"].update(Conv2dInt={"when": False}), "Relu"),
        ("releases/3.0.4.yaml", lambda data: data["option_defaults"].update(threshold4=64), "Relu"),
        ("operators/MaxPool.yaml", lambda data: data["outputs"]["y"].pop("packer_shape"), "MaxPool/ceil-mode"),
        ("operators/Flatten.yaml", lambda data: data["outputs"]["y"].pop("packer_shape"), "Flatten"),
        ("operators/ArgMax.yaml", lambda data: data["outputs"]["y"].pop("packer_shape"), "ArgMax"),
    ],
    ids=["trigger", "default", "packer_shape", "packer_shape of the same size", "packer_shape within alignment"],
)
def test_an_edit_beside_the_rules_is_noticed(replayed, matrix_copy, edit_data, file, change, rules):
    edit_data(matrix_copy / file, change)
    assert replayed(rules, matrix_copy)[0] == 1


def test_a_reworded_refusal_needs_no_run(edit):
    def level(folder):
        return lnnkb.Matrix(folder).rules("SoftmaxInt/length")[0].evidence["3.0.4/arcs"]

    assert level(edit("operators/SoftmaxInt.yaml", "Exceed softmax limit", "^AssertionError.*softmax lim")) == "packed"


def test_a_test_in_other_words_is_stale_until_it_is_replayed(replayed, edit):
    folder = edit("operators/SoftmaxInt.yaml", "length <= constants.softmax_length", "length < 2049")
    assert lnnkb.Matrix(folder).rules("SoftmaxInt/length")[0].evidence["3.0.4/arcs"] == "stale"
    status, answer = replayed("SoftmaxInt/length", folder, "--update")
    assert (status, len(answer["written"])) == (0, 1)
    assert lnnkb.Matrix(folder).rules("SoftmaxInt/length")[0].evidence["3.0.4/arcs"] == "packed"


@pytest.mark.parametrize(("outcome", "direction"), [("mismatch", "changed"), ("matched", "looser")])
def test_a_crash_that_turns_into_wrong_values_is_no_relief(matrix, outcome, direction):
    job = Ledger(matrix).select("3.0.4", ["LinearInt/input-length"], ["venus"])[0]
    seen = [Observation("matched" if ref.side == "accept" else outcome) for ref in job.probes]
    assert job.stage == "run" and drift(Examiner(matrix).examine(job, seen)).direction == direction


def test_a_rule_that_is_ended_too_early_is_noticed(run, matrix_copy, edit_data):
    def end(data):
        next(rule for rule in data["conditions"] if rule.get("id") == "length")["thinker"] = "<3.0.10"

    edit_data(matrix_copy / "operators/SoftmaxInt.yaml", end)
    result = run("verify", "SoftmaxInt/length", "--replay", "--matrix", matrix_copy)
    assert result.exit_code == 1 and "the rule has ended, and lnnkb finds nothing" in result.stdout
