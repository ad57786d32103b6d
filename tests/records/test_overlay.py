"""A team's own records, and the walk through the contributor page."""

import json
import re
import shutil
from pathlib import Path

import onnx
import pytest

from lnnkb.evidence.jobs import Ledger
from lnnkb.records.matrix import Matrix
from lnnkb.review.lint.evidence import missing_evidence
from lnnkb.review.lint.faults import Linted

DOCS = Path(__file__).parents[2] / "docs"


def records_on(page):
    """The YAML blocks that a page gives a file name."""
    return dict(
        re.findall(r'```yaml title="\w+/(.+?)"\nformat_version: 3\n(.*?)```', (DOCS / page).read_text(), re.DOTALL)
    )


@pytest.fixture(scope="module")
def team(tmp_path_factory, write):
    return write(tmp_path_factory.mktemp("team"), records_on("guide/own-records.md"))


@pytest.fixture
def for_jupiter(data, tmp_path):
    def export(name):
        model = onnx.load(data / name)
        for attribute in (it for node in model.graph.node for it in node.attribute if it.name == "platform"):
            attribute.s = b"jupiter"
        onnx.save(model, tmp_path / name)
        return tmp_path / name

    return export


def errors(report):
    return {finding["rule"] for finding in report["findings"] if finding["severity"] == "error"}


def test_a_fifth_platform_in_query(run, team):
    def query(kernel):
        result = run(
            "query",
            "QConv2d",
            "-p",
            "Jupiter",
            "--attr",
            f"kernel_shape={kernel}",
            "--matrix",
            team,
            "--format",
            "json",
        )
        return result.exit_code, errors(json.loads(result.output))

    assert query("7,7") == (1, {"Conv2dInt/kernel"})
    assert query("3,3") == (3, set())
    assert run("query", "QConv2d", "-p", "jupiter").exit_code == 2


def test_a_fifth_platform_in_check(run, team, for_jupiter):
    models = for_jupiter("layer_conv2d.arcs.onnx"), for_jupiter("resnet_stem7.arcs.onnx")
    plain, stem = json.loads(run("check", *models, "--matrix", team, "--format", "json").output)["reports"]
    # It has the limits of arcs and a memory of its own, but none of the evidence for arcs.
    assert (plain["platform"], plain["verdict"], errors(plain)) == ("jupiter", "unknown", set())
    assert plain["memory"]["share_mem_capacity"] == 524288
    assert "Conv2dInt/kernel" in errors(stem)
    assert any(str(team) in note for note in plain["notes"])


def test_a_rule_of_ones_own(run, team):
    result = run("query", "LinearInt", "-p", "arcs", "--attr", "parameter_bits=4", "--matrix", team, "--format", "json")
    (finding,) = (it for it in json.loads(result.output)["findings"] if it["rule"] == "LinearInt/our-weight-bits")
    assert (result.exit_code, finding["evidence"]) == (1, "none")


def test_lint_only_warns_that_the_platform_is_unmeasured(run, team):
    result = run("lint", "--matrix", team, "--format", "json")
    found = [(Path(it["file"]).name, it["severity"]) for it in json.loads(result.output)["findings"]]
    assert (result.exit_code, found) == (0, [("jupiter.yaml", "warning")])


def test_verify_leaves_the_platform_alone_until_asked(team):
    ledger = Ledger(Matrix(team))
    assert "jupiter" not in {job.platform for job in ledger.select("3.0.4")}
    assert ledger.select("3.0.4", platforms=["jupiter"])


def test_diff_of_an_overlay_in_the_teams_repository(run, git, team, tmp_path):
    git("commit", "--allow-empty", "--message", "Start")
    shutil.copytree(team, tmp_path / "tools/lnn records")
    git("add", ".")
    git("commit", "--message", "Add our records")
    lines = run("diff", "HEAD^", "HEAD", "--matrix", "tools/lnn records").output.splitlines()
    assert "jupiter · platforms/jupiter (like arcs): added" in lines
    assert "jupiter · platforms/jupiter: share_mem_bytes 393216 → 524288, changed" in lines
    assert lines == run("diff", "bundled", team).output.splitlines()


def test_the_claim_on_the_contributor_page(run, packer, tmp_path, write):
    folder = write(tmp_path, records_on("contributing.md"))
    assert run("fmt", "--check", folder).exit_code == 0
    assert "Sinh/unregistered has no evidence" in next(missing_evidence(Linted(Matrix(folder)))).message
    assert run("verify", "Sinh", "--matrix", folder).exit_code == 0
    assert {path.name for path in folder.rglob("*.json")} == {"Sinh.json", "3.0.4.json"}
    assert (
        "Sinh/unregistered: definition-only, added; evidence packed"
        in run("diff", "bundled", folder, "--toolchain", "3.0.4").output
    )
