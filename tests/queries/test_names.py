"""Bare names: one screen each, and nothing concluded from what was not said."""

import json
import os

import pytest

import lnnkb
from lnnkb.calls.names import layer_named, recorded_names, spellings
from lnnkb.engine.settings import Settings
from lnnkb.queries.asking import Adviser
from lnnkb.records.models.operator import Claim
from lnnkb.render.answer import render

OLD = ("--toolchain", "3.0.4", "--linger", "3.0.9")


def answer(run, name, *arguments):
    result = run("query", name, *arguments, *OLD, "--format", "json")
    return json.loads(result.stdout), result.exit_code


def rests_on_nothing_left_out(report, adviser):
    """A layer is blocked only if whole calls are, and an operator only by what also blocks a whole node of it."""
    if report.verdict != "blocked":
        return not report.errors()
    if report.uses:
        return all(use.fate in ("fails", "after-fix") for use in report.uses)
    for finding in report.errors():
        pathless = any(isinstance(rule, Claim) for rule in adviser.target.matrix.rules(finding.rule))
        if not pathless and set(finding.observed.values()) & {"missing", "[]"}:
            return False
    return True


def test_every_name_on_every_platform_and_release(matrix):
    """All of it takes three minutes, so without LNNKB_EXHAUSTIVE the releases share the names between them."""
    names, step = recorded_names(matrix), 1 if os.environ.get("LNNKB_EXHAUSTIVE") else len(matrix.releases)
    shares = {release: names[index % step :: step] for index, release in enumerate(matrix.releases)}
    assert not [fault for release, share in shares.items() for fault in faults_of(matrix, release, share)]


def faults_of(matrix, release, names):
    advisers = [Adviser(Settings(matrix, None, release, "3.0.9"), platform) for platform in matrix.platforms]
    faults = []
    for name in names:
        reports = [adviser.ask(name) for adviser in advisers]
        for report, adviser in zip(reports, advisers, strict=True):
            if not (report.answer and rests_on_nothing_left_out(report, adviser)):
                faults.append((name, report.platform, [finding.message for finding in report.errors()]))
        running = [it for it in reports if not matrix.platform(it.platform).without_runtime]
        for shown in (*([report] for report in reports), running):
            if (lines := render(shown, []).count("\n") + 1) > 30:
                faults.append((name, [report.platform for report in shown], lines))
    return [(release, *fault) for fault in faults]


@pytest.mark.parametrize(
    ("name", "expected", "status"),
    [
        *((name, "yes", 0) for name in ("nn.ReLU", "nn.Dropout", "nn.Identity", "Tensor.view")),
        *(
            (name, "conditional", 3)
            for name in ("nn.Linear", "nn.Embedding", "Gemm", "nn.ConvTranspose2d", "LinearInt", "Conv")
        ),
        ("nn.LSTM", "after-fix", 3),
        ("nn.ReLU6", "after-fix", 1),
        ("nn.GELU", "no", 1),
        ("F.conv2d", "no", 1),
        ("NonZero", "no", 1),
    ],
)
def test_the_commonest_questions(run, name, expected, status):
    report, exit_code = answer(run, name, "-p", "arcs")
    assert (report["answer"], exit_code) == (expected, status)


def test_the_screen_has_the_designers_limits_and_not_what_linger_guarantees(run):
    screen = run("query", "nn.Conv2d", "-p", "arcs", *OLD).stdout
    assert "yes, within limits" in screen and "stride        1, 2 or 4" in screen
    assert "quant_mode" not in screen and "quant_mode" in run("query", "nn.Conv2d", "-p", "arcs", "-v", *OLD).stdout


@pytest.mark.parametrize("platform", ["arcs", "venusa"])
@pytest.mark.parametrize(
    ("name", "call"), [("nn.Conv2d", "nn.Conv2d(8, 8, {})"), ("nn.MaxPool2d", "nn.MaxPool2d({}, stride=1)")]
)
def test_a_shown_limit_is_where_the_verdict_turns(matrix, platform, name, call):
    adviser = Adviser(Settings(matrix, None, "3.0.4", "3.0.9"), platform)
    largest = int(adviser.ask(name).limits[0].says.split()[2])
    verdicts = [adviser.ask(call.format(size), inputs=["1,8,16,16"]).verdict for size in (largest, largest + 1)]
    assert verdicts == ["supported", "blocked"]


def test_without_a_platform_the_chips_stand_side_by_side(run):
    assert "arcs (LS26)  venus (CSK6)  venusa (CSK7)" in run("query", "nn.GELU", *OLD).stdout
    answers = {report["platform"]: report["answer"] for report in answer(run, "nn.GELU")[0]["reports"]}
    assert answers == {"arcs": "no", "venus": "no", "venusa": "after-fix"}


@pytest.mark.parametrize(
    ("chip", "platform"),
    [("CSK6", "venus"), ("csk6012", "venus"), ("LS26", "arcs"), ("LS2683", "arcs"), ("CSK7004J8U", "venusa")],
)
def test_a_chip_by_the_name_on_its_box(run, chip, platform):
    assert answer(run, "nn.ReLU", "-p", chip)[0]["platform"] == platform


@pytest.mark.parametrize(
    ("written", "layer"),
    [
        ("torch.nn.functional.avg_pool2d", "F.avg_pool2d"),
        ("avgpool2d", "nn.AvgPool2d"),
        ("x.view", "Tensor.view"),
        ("Gemm", "nn.Linear"),
        ("Clip", None),
    ],
)
def test_names_resolve_in_one_way(matrix, written, layer):
    assert getattr(layer_named(matrix, written), "name", None) == layer


def test_every_limit_names_a_recorded_rule(matrix):
    known = {rule.rule for record in (*matrix.operators.values(), *matrix.exports) for rule in record.conditions}
    assert {limit.rule for spelling in spellings(matrix).values() for limit in spelling.layer.limits} <= known


def test_limits_speaks_of_layers_on_short_lines(run):
    screen = run("limits", "-p", "LS26", "--toolchain", "3.0.4").stdout
    words = " ".join(screen.split())
    assert "only after `lnnkb fix` nn.ReLU6" in words and "kernel_size 1 to 5 without dilation" in words
    assert "nn.GLU" in words.partition("only after `lnnkb fix --approximate` ")[2].partition(" no ")[0]
    assert "definition-only" not in screen and max(map(len, screen.splitlines())) <= 120


@pytest.mark.parametrize("name", ["F.conv_transpose2d", "F.embedding", "torch.lstm", "torch.gru"])
def test_a_function_does_not_get_the_yes_of_its_module(matrix, name):
    assert lnnkb.query(name, "arcs", matrix=matrix).verdict != "supported"
