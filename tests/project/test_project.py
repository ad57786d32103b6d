import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import onnx
import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
KERNEL = "Conv2dInt/kernel"
ALL = '[[models]]\npath = "models/*.onnx"\ntoolchain = "3.0.4"\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A repository with a model that deploys and one that does not. Writes its project file."""
    (tmp_path / "models").mkdir()
    shutil.copy(ROOT / "examples/keyword_spotter.onnx", tmp_path / "models/good.onnx")
    shutil.copy(ROOT / "examples/resnet_stem.onnx", tmp_path / "models/stem.onnx")
    monkeypatch.chdir(tmp_path)
    return lambda text, name="lnnkb.toml": (tmp_path / name).write_text(textwrap.dedent(text))


@pytest.fixture
def check(run):
    def check(*arguments):
        done = run("check", *arguments, "--format", "json")
        return done.exit_code, json.loads(done.stdout)["reports"]

    return check


def accepting(rules):
    return (
        "accept = [" + ", ".join(f'{{rule = "{rule}", because = "Our packer is patched."}}' for rule in rules) + "]\n"
    )


def rules_of(report):
    return list(dict.fromkeys(finding["rule"] for finding in report["findings"]))


@pytest.mark.parametrize(("name", "table"), [("lnnkb.toml", "models"), ("pyproject.toml", "tool.lnnkb.models")])
def test_check_alone_checks_what_is_listed_from_any_folder(project, check, monkeypatch, name, table):
    project(ALL.replace("[[models]]", f"[[{table}]]"), name)
    monkeypatch.chdir("models")
    status, reports = check()
    found = [(Path(report["model"]).name, report["verdict"], report["toolchain"]) for report in reports]
    assert (status, found) == (1, [("good.onnx", "supported", "3.0.4"), ("stem.onnx", "blocked", "3.0.4")])


def test_a_named_model_gets_its_entry_and_the_command_line_wins(project, check):
    project(ALL + 'platform = "arcs"\ntpacker = ["-r", 1000]\nbudget = {macs = 5}')
    assert set(rules_of(check("models/good.onnx")[1][0])) == {"Graph/share-mem", "Budget/macs"}
    assert rules_of(check("models/good.onnx", "-r", "300000")[1][0]) == ["Budget/macs"]
    assert "Budget/macs" in rules_of(check("models/good.onnx", "-p", "venusa", "--toolchain", "3.0.10")[1][0])
    assert check("models/good.onnx", "--no-project")[0] == 0


def test_a_full_name_wins_over_a_pattern_and_keeps_the_rest(project, check):
    own = '[[models]]\npath = "models/good.onnx"\ntpacker = ["-r", "300000"]\n'
    project(own + ALL + 'tpacker = ["-r", "1000", "--dma_prefetch", false]')
    good, _ = check()[1]
    assert good["memory"]["share_mem_capacity"] == 300000 and "dma" not in good["memory"]["share_mem_parts"]


def test_entries_for_two_releases_are_two_checks(project, check):
    entry = '[[models]]\npath = "models/good.onnx"\ntoolchain = "{}"\ntpacker = ["-r", "{}"]\n'
    project(entry.format("3.0.4", 100000) + entry.format("3.0.10", 200000))
    found = [(report["toolchain"], report["memory"]["share_mem_capacity"]) for report in check()[1]]
    assert found == [("3.0.4", 100000), ("3.0.10", 200000)]


def test_accepting_changes_the_exit_status_and_not_the_verdict(project, check, run):
    project(ALL)
    rules = rules_of(check()[1][1])
    project(ALL + accepting([KERNEL]))
    assert len(rules) > 1 and check()[0] == 1
    project(ALL + accepting(rules))
    status, (_, stem) = check()
    assert (status, stem["verdict"]) == (0, "blocked")
    assert {finding["accepted"] for finding in stem["findings"]} == {"Our packer is patched."}
    for output_format in ("text", "markdown", "github", "html"):
        assert "Our packer is patched." in run("check", "--format", output_format).stdout
    assert "::error" not in run("check", "--format", "github").stdout


def test_what_an_accepted_finding_kept_from_being_judged_is_not_accepted_with_it(project, check, probe):
    onnx.save(probe("BatchNorm1dInt", x="int8[1, 8]").model, "models/norm.onnx")
    entry = '[[models]]\npath = "models/norm.onnx"\ntoolchain = "3.0.10"\ntpacker = ["--ramsize", "16"]\n'
    project(entry)
    assert rules_of(check()[1][0]) == ["BatchNorm1dInt/unlisted"]
    project(entry + accepting(["BatchNorm1dInt/unlisted"]))
    status, (report,) = check()
    assert status == 3 and "Graph/share-mem" in rules_of(report)


def test_accepting_a_finding_does_not_pass_the_stages_that_lack_evidence(project, check):
    entry = '[[models]]\npath = "models/stem.onnx"\ntoolchain = "3.0.11"\n'
    project(entry)
    project(entry + accepting(rules_of(check()[1][0])))
    status, (report,) = check()
    assert status == 3 and report["missing"][0].startswith("run: ")


def test_models_in_two_files_of_one_folder_are_refused(project, run):
    project(ALL)
    project(ALL.replace("[[models]]", "[[tool.lnnkb.models]]"), "pyproject.toml")
    done = run("check")
    assert done.exit_code == 2 and "both lnnkb.toml and pyproject.toml" in done.stderr
    assert run("check", "--project", "pyproject.toml").exit_code == 1


def test_an_unused_acceptance_is_reported_only_when_all_its_models_were_checked(project, check):
    elsewhere = f'{{rule = "{KERNEL}", node = "gone", because = "x"}}'
    project(ALL + accepting([KERNEL, "LinearInt/gone"]).replace("]\n", f", {elsewhere}]"))
    messages = [finding["message"] for finding in check()[1][0]["findings"]]
    assert len(messages) == 2 and "LinearInt/gone" in messages[0] and "at gone" in messages[1]
    assert check("models/good.onnx")[1][0]["findings"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ALL + 'platfrom = "arcs"', "models #1: unknown key 'platfrom'; did you mean 'platform'"),
        (ALL + "budget = {mac = 1}", "budget: unknown key 'mac'; did you mean 'macs'"),
        (ALL + 'budget = {macs = "5M"}', "give a whole number"),
        (ALL.replace("[[models]]", "[[model]]"), "did you mean 'models'"),
        (ALL.replace("[[models]]", "[models]"), "double brackets"),
        (ALL.replace('"3.0.4"', "3.0"), "toolchain: give text in quotes"),
        (ALL + 'accept = [{rule = "a/b"}]', "'because' is a required"),
        (ALL + 'accept = [{rule = "a/b", because = " "}]', "because: it must not be empty"),
        (ALL + 'tpacker = ["--threshold4 5"]', 'write ["--threshold4", "5"]'),
        (ALL + 'tpacker = ["--threshold9", "5"]', "--threshold9"),
        (ALL + 'platform = "pluto"', "unknown platform 'pluto'"),
        (ALL + "platform = arcs", "not valid TOML"),
        (ALL + 'linger_config = "gone.yaml"', "gone.yaml"),
        ("format_version = 2\nnews = 1\n" + ALL, "upgrade lnnkb"),
        ("", "lists no models"),
        (ALL + '[[tool.lnnkb.models]]\npath = "models/good.onnx"', "'models' at the top would be ignored"),
    ],
)
def test_a_faulty_file_is_an_error_that_names_the_cause(project, run, text, cause):
    project(text)
    done = run("check")
    assert done.exit_code == 2 and cause in done.stderr and "lnnkb.toml" in done.stderr


@pytest.mark.parametrize("states", ['{input = "output"}', '["input=output"]'])
def test_states_are_judged(project, check, states):
    project(f'[[models]]\npath = "models/good.onnx"\nstates = {states}')
    status, (report,) = check()
    assert status == 1 and "Graph/state-shape" in rules_of(report)


def test_a_path_that_matches_nothing_fails_and_loses_no_other_report(project, check):
    project('[[models]]\npath = ["models/good.onnx", "old/*.onnx"]')
    status, reports = check()
    assert (status, [report["verdict"] for report in reports]) == (2, ["supported", "error"])


def test_a_file_saved_on_windows(project, check):
    Path("lnnkb.toml").write_bytes(b"\xef\xbb\xbf[[models]]\r\npath = 'models\\good.onnx'\r\nplatform = 'ARCS'\r\n")
    assert check()[0] == 0


def test_another_tools_broken_pyproject_is_not_ours(project, check, run):
    project('dependencies = ["lnnkb"\n', "pyproject.toml")
    assert check("models/good.onnx")[0] == 0 and "name a model" in run("check").stderr


FIX = ("fix", "models/good.onnx", "-o", "models/small.onnx", "-r", "16000", "--toolchain", "3.0.4")


def test_the_entry_that_fix_prints_gives_its_verdict(project, run, check):
    printed = re.search(r"^  \[\[models]]\n(  .+\n)+", run(*FIX).stdout, re.MULTILINE)
    assert not Path("lnnkb.toml").exists() and check("models/small.onnx", "-r", "16000")[0] == 1
    project(printed[0])
    assert check()[0] == 0


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("lnnkb.toml", None),
        ("lnnkb.toml", '# Ours.\n[[models]]\npath = "models/good.onnx"  # kept\n'),
        ("lnnkb.toml", 'models = [{path = "models/good.onnx"}]  # kept\n'),
        ("pyproject.toml", '[[tool.lnnkb.models]]\npath = "models/good.onnx"  # kept\n\n[tool.ruff]\nfix = true\n'),
    ],
)
def test_fix_adds_its_entry_once_and_keeps_the_rest(project, run, check, name, before):
    if before:
        project(before, name)
    assert run(*FIX, "--add-entry").exit_code == 0
    added = Path(name).read_text()
    assert run(*FIX, "--add-entry").exit_code == 0 and Path(name).read_text() == added
    status, reports = check()
    assert (status, reports[-1]["memory"]["share_mem_capacity"], len(reports)) == (0, 16000, 2 if before else 1)
    assert ("# kept" in added) == bool(before)


def test_an_entry_for_a_name_that_is_not_utf_8_is_refused_before_anything_is_written(project, run):
    done = run("fix", "models/good.onnx", "-o", os.fsdecode("模型.onnx".encode("gbk")), "--add-entry")
    assert done.exit_code == 2 and "not UTF-8" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["models"]


@pytest.fixture
def script(tmp_path):
    """`lnnkb` as a program, where the action installs it."""
    (path := tmp_path / "temp/lnnkb/bin/lnnkb").parent.mkdir(parents=True)
    path.write_text(f'#!/bin/sh\nPYTHONPATH="{ROOT}" exec "{sys.executable}" -m lnnkb "$@"\n')
    path.chmod(0o755)
    return path


def test_the_hooks_through_pre_commit(project, git, script, tmp_path):
    pytest.importorskip("pre_commit")
    # The shipped hooks, with this checkout's lnnkb in place of one that pre-commit would install.
    hooks = [{**hook, "language": "system"} for hook in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")]
    Path(".pre-commit-config.yaml").write_text(json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    environment = {
        **os.environ,
        "PATH": f"{script.parent}:{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "p"),
    }

    def hook(name):
        command = [sys.executable, "-m", "pre_commit", "run", name]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    project(ALL)
    git("add", ".pre-commit-config.yaml", "lnnkb.toml", "models/good.onnx")
    whole, changed = hook("lnnkb-check"), hook("lnnkb-check-changed")
    assert whole.returncode == 1 and KERNEL in whole.stdout
    assert changed.returncode == 0 and "Passed" in changed.stdout


def test_the_actions_step(project, script, tmp_path):
    *_, checking, upload = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"]
    assert upload["with"]["path"] == checking["env"]["REPORT"] and "!cancelled()" in upload["if"]
    step = checking["run"]
    project(ALL)
    given = {
        "RUNNER_TEMP": str(tmp_path / "temp"),
        "GITHUB_STEP_SUMMARY": "summary.md",
        "REPORT": "page.html",
        "ARGS": "",
    }
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", step], env=os.environ | given, capture_output=True, text=True
    )
    assert done.returncode == 1 and f"::error file=models/stem.onnx,title={KERNEL}" in done.stdout
    assert KERNEL in Path("summary.md").read_text() and KERNEL in Path("page.html").read_text()
