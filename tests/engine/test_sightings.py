"""Reports from chips."""

import onnx
import pytest

import lnnkb
from lnnkb.errors import LnnkbError
from lnnkb.evidence.probes import build_probe
from lnnkb.records.matrix import Matrix

RULE = "Sighting/iqcat-hang"
REPORT = """
    sighting: own
    part: LS2699
    thinker: "3.0.10"
    pattern: [iqCat, Conv2DInt]
    outcome: miscomputes
    says: Every output was zero.
    source: https://example.org/report
    confirmed: true
    """


@pytest.fixture
def joined(probe, tmp_path):
    """The path of an iqCat that a convolution reads."""

    def save(platform="arcs"):
        built = probe("iqCat", platform, after=[{"op": "Conv2dInt"}])
        onnx.save(built.model, tmp_path / "model.onnx")
        return tmp_path / "model.onnx"

    return save


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "github", "html"])
def test_an_unconfirmed_report_is_shown_with_its_link_and_leaves_the_verdict(run, joined, output_format):
    result = run("check", joined(), "--toolchain", "3.0.10", "--format", output_format)
    assert result.exit_code == 0 and RULE in result.stdout and "a90229417f438bc6c0" in result.stdout


def test_a_report_counts_only_for_its_platform_and_release(joined):
    reports = [lnnkb.check(joined(), toolchain="3.0.9"), lnnkb.check(joined(platform="venusa"), toolchain="3.0.10")]
    assert not [finding for report in reports for finding in report.findings if finding.rule == RULE]


@pytest.mark.parametrize(
    ("pattern", "blocked"),
    [(["iqCat", "Conv2dInt"], ["Conv2dInt"]), (["Conv2dInt", "iqCat"], []), (["iqCat", "Conv2dInt", "MaxPool"], [])],
)
def test_a_confirmed_failure_blocks_where_its_whole_pattern_fits(matrix, monkeypatch, joined, pattern, blocked):
    confirmed = matrix.sightings[0].replaced(pattern=pattern, confirmed=True)
    monkeypatch.setattr(Matrix, "sightings", [confirmed])
    report = lnnkb.check(joined(), toolchain="3.0.10", matrix=matrix)
    assert [finding.op_type for finding in report.errors()] == blocked
    assert report.verdict == ("blocked" if blocked else "supported")


def test_fix_takes_an_exact_way_round(matrix, monkeypatch):
    built = build_probe(matrix, "LinearInt", {"K": 1024, "M": 400, "scale_w": 2048}, "arcs", "3.0.10")

    def reported():
        report = lnnkb.fix(built.model, toolchain="3.0.10", matrix=matrix).report
        assert report.verdict == "supported"
        return report

    careful = reported()
    with monkeypatch.context() as patch:
        patch.setattr("lnnkb.repair.draft.reported_failures", lambda _: set())
        heedless = reported()
    assert [RULE in {finding.rule for finding in report.findings} for report in (careful, heedless)] == [False, True]


def test_a_report_must_name_what_exists(write, tmp_path):
    with pytest.raises(LnnkbError, match=r"unknown part .* 1 more"):
        Matrix(write(tmp_path, {"sightings/own.yaml": REPORT}))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("bits=64 thinker=3.0.10", "not from a chip"),
        ("thinker=3.0.9", "3.0.10"),
        ("thinker=3.0.10 result=pass", "hangs"),
    ],
)
def test_a_line_of_the_self_test_must_fit_the_report(matrix, line, words):
    with pytest.raises(ValueError, match=words):
        matrix.sightings[0].replaced(self_test=line).check()


def test_explain_and_a_log_that_just_stops_show_it(run, joined, tmp_path):
    assert "LS2684L0U" in run("explain", RULE).stdout
    (tmp_path / "log").write_text("[I][kws] Thinker version: 3.0.10\n[I][kws] input: ptr=0x20050000\n")
    result = run("triage", "--log", tmp_path / "log", "--model", joined(), "--toolchain", "3.0.10")
    assert result.exit_code == 3 and "hangs on LS2684L0U" in result.stdout


@pytest.mark.parametrize("question", [["torch.cat"], ["torch.cat([a, b], 1)", "--input", "1,8,8,8"]])
def test_a_query_shows_it(run, question):
    assert "LS2684L0U" in run("query", *question, "-p", "arcs", "--toolchain", "3.0.10").stdout
