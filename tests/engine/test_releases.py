import json

import pytest

import lnnkb
from lnnkb.evidence.jobs import Ledger
from lnnkb.evidence.probes import build_probe
from lnnkb.records.upgrade import renamed_in_overlay
from lnnkb.records.yaml_data import parse_yaml

SEVEN = {"kernel_shape": [7, 7], "pads": [3, 3, 3, 3]}


@pytest.fixture
def judged(matrix):
    def judge(release, operator, platform="arcs", through=None, **changes):
        built = build_probe(matrix, operator, changes, platform, "3.1.0")
        return lnnkb.check(
            built.model, platform, toolchain=release, options=built.options, through=through, matrix=matrix
        )

    return judge


def rules(report, severity="error"):
    return [finding.rule for finding in report.findings if finding.severity == severity]


def test_a_7x7_convolution_on_arcs_is_blocked_and_later_allowed_from_source(judged):
    old, new = (judged(release, "Conv2dInt", through="pack", **SEVEN) for release in ("3.0.4", "3.1.0"))
    assert (old.verdict, rules(old)) == ("blocked", ["Conv2dInt/kernel"])
    assert all(part in old.errors()[0].later for part in ("lifted in Thinker 3.0.12", "1 to 12", "not run"))
    assert (new.verdict, new.toolchain) == ("supported", "3.1.0")
    assert {node.evidence for node in new.nodes} == {"source"}
    assert all(part in " ".join(new.notes) for part in ("was not run", "reading its source", "8bb3381b"))


def test_a_measurement_never_counts_for_another_release(judged, matrix):
    assert judged("3.0.4", "Conv2dInt").verdict == "supported"
    report = judged("3.1.0", "Conv2dInt")
    assert (report.verdict, report.stages["pack"], report.stages["run"]) == ("unknown", "pass", "unknown")
    assert "3.1.0" not in matrix.measured_releases


def test_a_defect_of_the_older_runtime_only_warns(judged):
    old, new = (judged(release, "AvgPool2dInt", scale_o=128) for release in ("3.0.4", "3.1.0"))
    assert old.verdict == "blocked" and not old.errors()[0].later
    assert new.verdict == "unknown" and rules(new, "warning") == rules(old)
    assert "measured with Thinker 3.0.10; whether it holds for 3.1.0 is not known" in new.findings[0].message


@pytest.mark.parametrize(
    ("operator", "changes", "rule"),
    [
        ("Conv2dInt", {"N": 2}, "Conv2dInt/single-sample"),
        ("Conv2dInt", {**SEVEN, "dilations": [2, 2]}, "Conv2dInt/kernel"),
        ("MaxPool", {"ceil_mode": 1}, "MaxPool/ceil-mode-value"),
        ("iqAdd", {"b": "int8[1, 8, 1, 4]"}, "iqAdd/broadcast"),
        ("LayerNormInt", {"op_type": "QLayerNorm2d"}, "LayerNormInt/name"),
    ],
)
def test_support_also_narrows(judged, operator, changes, rule):
    assert judged("3.0.4", operator, **changes).stages["pack"] == "pass"
    assert [(it.rule, it.evidence) for it in judged("3.1.0", operator, **changes).errors("pack")] == [(rule, "source")]


def test_later_is_said_only_where_the_node_would_pass(judged):
    def later(*arguments, **changes):
        return judged("3.0.4", *arguments, **changes).errors("pack")[0].later

    assert later("QGelu", "arcs") == later("Conv2dInt", "venus", **SEVEN) == ""
    assert later("Conv2dInt", kernel_shape=[13, 13]) == ""
    assert later("Conv2dInt", N=2, **SEVEN).startswith("lifted in Thinker 3.0.12")


@pytest.mark.parametrize(
    ("operator", "changes"),
    [
        ("Tile", {}),
        ("iqVar", {}),
        ("iqVar", {"x": "int8[4, 16]"}),
    ],
)
def test_what_was_not_read_is_unknown(judged, operator, changes):
    assert judged("3.0.4", operator, **changes).stages["pack"] != "unknown"
    assert judged("3.1.0", operator, **changes).stages["pack"] == "unknown"


@pytest.mark.parametrize("changes", [{"group": 2}, {"C": 64, "H": 4, "W": 128}])
@pytest.mark.parametrize("release", ["3.0.11", "3.0.13", "3.1.0"])
def test_a_pass_whose_files_did_not_change_is_not_unknown(judged, release, changes):
    assert judged(release, "Conv2dInt", **changes).stages["pack"] == "pass"


@pytest.mark.parametrize(
    ("operator", "changes", "outcomes"),
    [
        ("Conv2dInt", SEVEN, "fail fail pass pass pass"),
        ("Conv2dInt", {"N": 2}, "pass pass pass pass fail"),
        ("Conv2dInt", {"C": 64, "M": 72, "options": "--threshold1 32768"}, "pass unknown unknown unknown pass"),
        ("iqMul", {"b": "float32[] = 2"}, "pass fail fail fail unknown"),
        ("BmmInt", {"options": "-m subject.out:psram"}, "pass fail fail fail pass"),
    ],
)
def test_each_change_is_recorded_for_the_release_that_made_it(judged, operator, changes, outcomes):
    releases = ("3.0.10", "3.0.11", "3.0.12", "3.0.14", "3.1.0")
    assert [judged(release, operator, **changes).stages["pack"] for release in releases] == outcomes.split()


@pytest.mark.parametrize(
    ("version", "fields"),
    [
        ("3.1.0", 'extends: "3.0.10"\nlike: "3.0.10"\nas_in: {Conv2dInt: "3.0.14"}'),
        ("3.0.14+ours", 'extends: "3.0.14"\nlike: "3.0.14"'),
        ("3.0.14", 'extends: "3.0.10"\nstatus: measured'),
    ],
)
def test_a_stored_overlay_that_names_3_0_14_keeps_the_records_that_it_meant(version, fields):
    def taken_as(format_version):
        written = parse_yaml(f'format_version: {format_version}\nversion: "{version}"\n{fields}\n')
        release = renamed_in_overlay(f"releases/{version}.yaml", written)
        return release.get("as_in", {}).get("Conv2dInt") or release.get("like") or version

    assert (taken_as(2), taken_as(3)) == ("3.1.0", "3.0.14")


def test_such_an_overlay_opens(tmp_path):
    stored = 'format_version: 2\nversion: "3.1.0"\nextends: "3.0.10"\nlike: "3.0.10"\nas_in: {Conv2dInt: "3.0.14"}\n'
    (tmp_path / "releases").mkdir()
    (tmp_path / "releases/3.1.0.yaml").write_text(stored)
    matrix = lnnkb.Matrix(tmp_path)
    rules = [rule for name in ("Conv2dInt", "Conv1dInt") for rule in matrix.rules(f"{name}/single-sample")]
    assert {rule.rule for rule in rules if "3.1.0" in rule.releases} == {"Conv2dInt/single-sample"}


@pytest.mark.parametrize(
    ("asked", "nearest"), [("1.0", "3.0.4"), ("2.1.1", "3.0.4"), ("3.0.15", "3.0.14"), ("3.2.0", "3.1.0")]
)
@pytest.mark.parametrize("model", ["layer_conv2d.arcs.onnx", "resnet_stem7.arcs.onnx"])
def test_an_unrecorded_release_passes_no_stage(run, data, asked, nearest, model):
    result = run("check", data / model, "--toolchain", asked, "--through", "export", "--format", "json")
    (report,) = json.loads(result.stdout)["reports"]
    assert (result.exit_code, report["toolchain"], set(report["stages"].values())) == (3, asked, {"unknown"})
    assert {finding["severity"] for finding in report["findings"]} == ({"warning"} if "stem" in model else set())
    assert any(f"Thinker {asked} has no records" in note and nearest in note for note in report["notes"])


def test_an_open_range_does_not_reach_before_the_first_release(tmp_path, write):
    matrix = lnnkb.Matrix(write(tmp_path, {"releases/2.1.1.yaml": 'version: "2.1.1"\nextends: "3.0.4"\n'}))
    assert not any("2.1.1" in rule.releases for rule in matrix.operators["Relu"].rules)


def test_the_conditions_before_a_pass_are_judged_even_where_it_does_nothing(matrix, edit):
    folder = edit("rewrites/split-outputs.yaml", "\norder:", '\nthinker: "<3.0.4"\norder:')
    wide = {"C": 4, "M": 2, "H": 4, "W": 513, "kernel_shape": [4, 4], "pads": [0, 0, 0, 0]}
    model = build_probe(matrix, "Conv2dInt", wide, "arcs", "3.0.4").model
    assert "Conv2dInt/band" in rules(lnnkb.check(model, matrix=lnnkb.Matrix(folder)))


def test_a_finding_names_the_first_measured_release_that_lifts_it(judged):
    assert judged("3.0.4", "QGelu", "venusa").errors()[0].later.startswith("lifted in Thinker 3.0.9")


@pytest.mark.parametrize(("release", "least"), [("3.0.11", 4), ("3.0.12", 2), ("3.0.14", 1), ("3.1.0", 50)])
def test_unmeasured_probes_straddle_their_own_rule(matrix, release, least):
    """No packer has judged them, so at least the records must not contradict themselves."""
    jobs = [it for it in Ledger(matrix).jobs(release) if it.stage == "pack" and it.rule.releases[0] == release]
    assert len(jobs) > least
    wrong = []
    for job in jobs:
        for rejects, probe in enumerate((job.rule.probes.accept, job.rule.probes.reject)):
            if probe is not None:
                built = build_probe(matrix, job.rule.rule.partition("/")[0], probe, job.platform, job.release)
                report = lnnkb.check(
                    built.model, job.platform, toolchain=job.release, options=built.options, matrix=matrix
                )
                errors = [finding.rule for finding in report.errors("pack")]
                if job.rule.rule not in errors if rejects else errors:
                    wrong.append((job.rule.rule, job.platform, probe, errors))
    assert not wrong
