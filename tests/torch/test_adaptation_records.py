"""The adaptations' probes, against what the real toolchain made of them in matrix/trials/."""

import json

import pytest

import lnnkb.torch
from benchmarks.probe_modules import ProbeModule
from lnnkb.calls.names import every_spelling
from lnnkb.records.location import data_folder

TRIALS = json.loads((data_folder("matrix") / "trials" / "adaptations.json").read_text())["trials"]
# One trial of each probe keeps this quick; the trials of a probe differ little.
ONE_EACH = {f"{trial['adaptation']}/{trial['probe']}": trial for trial in TRIALS}


@pytest.mark.parametrize("trial", ONE_EACH.values(), ids=ONE_EACH)
def test_a_probe_is_foreseen_and_adapted(matrix, assert_same, trial):
    record = next(record for record in matrix.adaptations if record.adaptation == trial["adaptation"])
    model = ProbeModule(next(probe for probe in record.probes if probe.id == trial["probe"]))
    asked = {"toolchain": trial["release"], "linger": trial["linger"], "matrix": matrix}
    stages = lnnkb.torch.check(model, model.sample(1), trial["platform"], **asked).stages
    foreseen = "not-exported" if stages["export"] == "fail" else "refused" if stages["pack"] == "fail" else "packed"
    assert foreseen == trial["before"]
    adapted = lnnkb.torch.adapt(model, model.sample(1), trial["platform"], retrain=[record.adaptation], **asked)
    assert record.adaptation in {change.adaptation for change in adapted.changes}
    assert not adapted.report.errors("export")
    if record.grade == "exact":
        assert_same(model, adapted.model, *model.sample(3))


def test_every_adaptation_has_been_tried_as_it_stands_and_worked(matrix):
    made = [record for record in matrix.adaptations if record.function]
    assert [record.adaptation for record in made if set(record.evidence.values()) != {"matched"}] == []


def test_every_adaptation_names_rules_that_exist(matrix):
    rules = {rule.rule for record in matrix.operators.values() for rule in (*record.claims, *record.conditions)}
    rules |= {condition.rule for record in matrix.exports for condition in record.conditions}
    assert {rule for record in matrix.adaptations for rule in (*record.removes, *record.unless_repaired)} <= rules


def test_every_replacement_names_layers_that_exist(matrix):
    named = {name for record in matrix.adaptations for row in record.replaces for name in row.of}
    assert named <= every_spelling(matrix).keys()
