import json

import pytest

import lnnkb
from lnnkb.engine.settings import Settings
from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.verify import all_jobs

SEVEN = {"kernel_shape": [7, 7], "pads": [3, 3, 3, 3]}


@pytest.fixture
def judged(matrix):
    def judge(release, operator, platform="arcs", through=None, **changes):
        built = build_probe(matrix, operator, changes, platform, "3.0.14")
        return lnnkb.check(
            built.model, platform, toolchain=release, options=built.options, through=through, matrix=matrix
        )

    return judge


def rules(report, severity="error"):
    return [finding.rule for finding in report.findings if finding.severity == severity]


def test_a_7x7_convolution_on_arcs_is_blocked_and_later_allowed_from_source(judged):
    old, new = (judged(release, "Conv2dInt", through="pack", **SEVEN) for release in ("3.0.4", "3.0.14"))
    assert (old.verdict, rules(old)) == ("blocked", ["Conv2dInt/kernel"])
    assert all(part in old.errors()[0].later for part in ("lifted in Thinker 3.0.14", "1 to 12", "not run"))
    assert (new.verdict, new.toolchain) == ("supported", "3.0.14")
    assert {node.evidence for node in new.nodes} == {"source"}
    assert all(part in " ".join(new.notes) for part in ("read from source, not run", "plus later work"))


def test_a_measurement_never_counts_for_another_release(judged, matrix):
    assert judged("3.0.4", "Conv2dInt").verdict == "supported"
    report = judged("3.0.14", "Conv2dInt")
    assert (report.verdict, report.stages["pack"], report.stages["run"]) == ("unknown", "pass", "unknown")
    assert matrix.measured_releases == ["3.0.4"]


def test_a_defect_of_the_older_runtime_only_warns(judged):
    old, new = (judged(release, "AvgPool2dInt", scale_o=128) for release in ("3.0.4", "3.0.14"))
    assert old.verdict == "blocked" and not old.errors()[0].later
    assert new.verdict == "unknown" and rules(new, "warning") == rules(old)
    assert "measured with Thinker 3.0.4; whether it holds for 3.0.14 is not known" in new.findings[0].message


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
    assert [(it.rule, it.evidence) for it in judged("3.0.14", operator, **changes).errors("pack")] == [(rule, "source")]


def test_later_is_said_only_where_the_node_would_pass(judged):
    def later(*arguments, **changes):
        return judged("3.0.4", *arguments, **changes).errors("pack")[0].later

    assert later("QGelu", "venusa") == "lifted in Thinker 3.0.14 (read from source, not run)"
    assert later("QGelu", "arcs") == later("Conv2dInt", "venus", **SEVEN) == ""
    assert later("Conv2dInt", kernel_shape=[13, 13]) == ""
    assert later("Conv2dInt", N=2, **SEVEN).endswith("but there the node breaks Conv2dInt/single-sample")


@pytest.mark.parametrize(
    ("operator", "changes"),
    [
        ("Conv2dInt", {"group": 2}),
        ("Conv2dInt", {"C": 64, "H": 4, "W": 128}),
        ("iqVar", {}),
        ("iqVar", {"x": "int8[4, 16]"}),
    ],
)
def test_what_was_not_read_is_unknown(judged, operator, changes):
    assert judged("3.0.4", operator, **changes).stages["pack"] != "unknown"
    assert judged("3.0.14", operator, **changes).stages["pack"] == "unknown"


@pytest.mark.parametrize(("asked", "answers"), [("3.0.6", "3.0.4"), ("3.0.12", "3.0.14"), ("3.1.0", "3.0.14")])
def test_an_unrecorded_release_is_answered_from_the_nearest(run, data, asked, answers):
    output = run("check", data / "layer_conv2d.arcs.onnx", "--toolchain", asked, "--format", "json").stdout
    (report,) = json.loads(output)["reports"]
    assert report["toolchain"] == answers
    assert any(f"Thinker {asked} has no records" in note for note in report["notes"])


@pytest.mark.parametrize(
    ("distribution", "program", "release"),
    [("pythinker", "tpacker", "3.0.14"), ("thinker", "tpacker", "3.0.14"), ("thinker", "unrelated", "3.0.4")],
)
def test_the_default_is_the_installed_release(matrix, tmp_path, monkeypatch, distribution, program, release):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.path", [str(tmp_path)])
    assert Settings(matrix).release == "3.0.4"
    (record := tmp_path / f"{distribution}-3.0.14.dist-info").mkdir()
    (record / "entry_points.txt").write_text(f"[console_scripts]\n{program} = a:b\n")
    assert Settings(matrix).release == release


def test_unmeasured_probes_straddle_their_own_rule(matrix):
    """No packer has judged them, so at least the records must not contradict themselves."""
    jobs = [it for it in all_jobs(matrix, "3.0.14") if it.stage == "pack" and "3.0.4" not in it.rule.releases]
    assert len(jobs) > 100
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
