"""The differential tester's run and numerics stages."""

import re
from dataclasses import replace

import pytest

from lnnkb.engine.report import Report
from lnnkb.evidence.differential.compare import Contest, Referee
from lnnkb.evidence.differential.draw import Drawing, draw
from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.simulate import SimulationResult
from lnnkb.graph.reader import read_graph
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.packer import PackResult


@pytest.mark.parametrize(
    ("run", "numerics", "outcome", "complaint"),
    [
        ("pass", "pass", "matched", None),
        ("pass", "pass", "ran", None),
        ("pass", "pass", "mismatch", "passes numerics"),
        ("pass", "unknown", "fails", "passes run"),
        ("pass", "unknown", "mismatch", None),
        ("unknown", "unknown", "fails", None),
        ("pass", "fail", "fails", None),
        ("pass", "fail", "matched", "blocks it"),
        ("fail", "unknown", "matched", "blocks it"),
    ],
)
def test_what_counts_as_a_disagreement(run, numerics, outcome, complaint):
    stages = {"export": "pass", "pack": "pass", "run": run, "numerics": numerics}
    report = replace(Report("m", "arcs", "3.0.4", "unknown"), stages=stages)
    found = Contest(None, report, PackResult((), 0, "", None, b""), SimulationResult(outcome)).disagreement()
    assert complaint in found if complaint else found is None


def test_graphs_to_run_repeat_and_include_single_layers(matrix):
    first, second = ([draw(matrix, "3.0.4", seed, ["arcs"], to_run=True) for seed in range(12)] for _ in range(2))
    assert [case.model for case in first] == [case.model for case in second]
    assert {"convolution", "pool", "product"} & {case.network for case in first}


def test_a_forgotten_defect_is_found(matrix, matrix_copy, packer, simulator):
    built = build_probe(matrix, "Conv2dInt", {"N": 2}, "arcs", "3.0.4")
    case = Drawing(0, "batch", "arcs", built.model, built.options)
    assert Referee(matrix, packer, 60, {"arcs": simulator}).contests(case)[0].disagreement() is None
    record = matrix_copy / "runtime" / "Conv2dInt.yaml"
    record.write_text(record.read_text().replace("  - use: one-sample\n", ""))
    (contest,) = Referee(Matrix(matrix_copy), packer, 60, {"arcs": simulator}).contests(case)
    assert "lnnkb passes numerics" in contest.disagreement()


def test_every_third_graph_to_run_has_a_large_input(matrix):
    cases = [draw(matrix, "3.0.10", seed, ["arcs"], to_run=True) for seed in range(0, 60, 3)]
    sizes = [read_graph(case.model).inputs[0].size for case in cases]
    assert all(case.is_large for case in cases) and min(sizes) > 200_000 and max(sizes) > 2_000_000


def test_what_fix_makes_of_a_graph_is_tried_too(matrix, packer):
    built = build_probe(
        matrix, "Conv2dInt", {"kernel_shape": [1, 1], "strides": [2, 2], "pads": [0] * 4}, "arcs", "3.0.4"
    )
    case = Drawing(0, "strided", "arcs", built.model, built.options)
    every, supported = (Referee(matrix, packer, 60, {}, True, only).contests(case) for only in (False, True))
    assert [(contest.case.fixed, contest.packed.packed) for contest in every] == [(False, False), (True, True)]
    assert [contest.case.fixed for contest in supported] == [True]


def test_the_command_tabulates_the_runs(packer, simulator, run):
    result = run("difftest", "--count", 6, "--min", 0, "--simulator", f"arcs={simulator.folder}")
    total = int(re.search(r"(\d+) graphs were run", result.output)[1])
    rows = re.findall(r"^  (?:matched|ran|mismatch|fails) +(\d+) +(\d+) +(\d+)$", result.output, re.MULTILINE)
    assert len(rows) == 4 and sum(int(count) for row in rows for count in row) == total > 0


def test_a_platform_without_its_simulator_is_refused(simulator, run):
    result = run("difftest", "-p", "venus", "--simulator", f"arcs={simulator.folder}")
    assert result.exit_code == 2 and "no --simulator for venus" in result.output
