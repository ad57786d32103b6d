import json

import pytest

import lnnkb


@pytest.fixture(scope="module")
def spotter(data):
    return data.parents[1] / "examples/keyword_spotter.onnx"


@pytest.mark.parametrize(
    ("flag", "total", "rule"),
    [
        ("--max-macs", "macs", "Budget/macs"),
        ("--max-share-mem", "share_mem_bytes", "Budget/share-mem"),
        ("--max-psram", "psram_bytes", "Budget/psram"),
    ],
)
def test_a_budget_holds_to_the_byte(run, spotter, flag, total, rule):
    needed = getattr(lnnkb.profile(spotter).totals, total)
    needed += lnnkb.check(spotter).memory.table_bytes if total == "psram_bytes" else 0
    assert run("check", spotter, flag, needed).exit_code == run("profile", spotter, flag, needed).exit_code == 0
    done = run("check", spotter, flag, needed - 1, "--format", "json")
    (report,) = json.loads(done.stdout)["reports"]
    assert (done.exit_code, report["verdict"], report["stages"]["pack"]) == (1, "blocked", "pass")
    assert [finding["rule"] for finding in report["findings"]] == [rule]
    assert run("profile", spotter, flag, needed - 1).exit_code == 1


def test_the_budget_for_buffers_leaves_the_parameters_out(spotter):
    budget = lnnkb.Budget(psram_buffer_bytes=lnnkb.check(spotter).memory.table_bytes)
    assert lnnkb.check(spotter, budget=budget).verdict == "supported"
    moved = lnnkb.check(spotter, budget=budget, options=["--threshold4", "2048"])
    assert "Budget/psram-buffers" in {finding.rule for finding in moved.errors()}


def test_a_cost_that_cannot_be_told_is_not_within_the_budget(run, data):
    model = data / "tdnn_dyn.arcs.onnx"
    report = lnnkb.check(model, through="export", budget=lnnkb.Budget(macs=10**9))
    assert (lnnkb.check(model, through="export").verdict, report.verdict) == ("supported", "unknown")
    assert run("profile", model, "--max-macs", 10**9).exit_code == 3


def test_an_ignored_psramsize_points_to_the_budget(spotter):
    report = lnnkb.check(spotter, toolchain="3.0.4", options=["--psramsize", "1000"])
    assert report.verdict == "supported" and any("--max-psram 1000" in note for note in report.notes)


def test_fix_finds_options_within_the_budget(run, spotter, tmp_path):
    done = run("fix", spotter, "-o", tmp_path / "out.onnx", "--max-share-mem", 16000, "--format", "json")
    fix = json.loads(done.stdout)
    assert done.exit_code == 0 and fix["memory"]["share_mem_bytes"] <= 16000 < fix["cost"]["before"]["share_mem_bytes"]
    assert fix["tpacker_args"] and "--ramsize" not in fix["tpacker_args"]


def test_the_gate_is_blocked_although_the_packer_agrees(packer, run, spotter, tmp_path):
    done = run("gate", spotter, "-o", tmp_path, "--through", "pack", "--max-psram", 1000, "--format", "json")
    gate = json.loads(done.stdout)
    assert (done.exit_code, gate["stages"]["pack"]["status"], gate["contradictions"]) == (1, "pass", [])
    assert "Budget/psram" in gate["blockers"][0]
    assert [port["scale"] for ports in gate["interface"].values() for port in ports] == [32, 1024]
    assert "| input 0 | input | int8 |" in (tmp_path / "report.md").read_text()
