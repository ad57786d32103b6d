"""The skill for coding agents: every command that it shows is run, in its order, on a model that needs a repair."""

import json
import re
import shlex
import shutil
from pathlib import Path
from string import Template
from textwrap import dedent

import numpy as np
import pytest
from ruamel.yaml import YAML

import lnnkb
from lnnkb.toolchain.environment import find_packer_python

CHECKOUT = Path(__file__).parent.parent
SKILL = CHECKOUT / "skills" / "lnnkb"
ENTRY = (SKILL / "SKILL.md").read_text("utf-8")
REFERENCES = list(dict.fromkeys(re.findall(r"\]\((references/[\w.]+)", ENTRY)))
TEXT = "\n".join([ENTRY, *((SKILL / name).read_text("utf-8") for name in REFERENCES)])
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# Every other command must exit with 0.
STATUSES = {'lnnkb check "$MODEL"': {1}, 'lnnkb gate "$FAILING"': {1}, "lnnkb triage": {1}, "lnnkb gate fixed": {3}}


def blocks(language):
    return [dedent(code) for found, code in BLOCK.findall(TEXT) if found == language]


def test_the_skill_has_the_layout_that_agents_load():
    header = YAML(typ="safe").load(ENTRY.split("---\n")[1])
    assert header["name"] == SKILL.name and len(header["description"]) <= 1024
    assert sorted(REFERENCES) == sorted(f"references/{path.name}" for path in (SKILL / "references").iterdir())
    for name, anchor in re.findall(r"\]\((references/[\w.]+)#([\w-]+)\)", ENTRY):
        assert f"## {anchor.replace('-', ' ')}\n" in (SKILL / name).read_text("utf-8").lower()
    (plugin,) = json.loads((CHECKOUT / ".claude-plugin" / "marketplace.json").read_text("utf-8"))["plugins"]
    assert [CHECKOUT / folder for folder in plugin["skills"]] == [SKILL]


def test_the_skill_holds_no_limit_and_no_command_that_is_not_run(matrix):
    body = TEXT.split("---\n", 2)[2]
    assert not re.findall(rf"(?i)\d\d|\d\.\d|\dx\d|\d ?[km]i?b|\b(?:{'|'.join(matrix.platforms)})\b", body)
    assert {language for language, _ in BLOCK.findall(TEXT)} == {"sh", "python"}
    assert "`lnnkb " not in TEXT


def test_every_command_runs_and_gives_the_fields_that_the_skill_names(
    packer, release, matrix, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LNNKB_SIMULATORS", raising=False)
    shutil.copy(CHECKOUT / "examples" / "resnet_stem.onnx", "model.onnx")
    shape = json.loads(run("profile", "model.onnx", "--format", "json").stdout)["inputs"][0]["shape"]
    np.savez("test.npz", x=np.random.default_rng(0).normal(size=(4, *shape)), labels=np.zeros(4, int))
    values = {
        **{"CHIP": "LS2684L0U", "RELEASE": release, "INPUT": "1,40", "BUDGET": "--max-psram 400KB"},
        **{"FAMILY": "streaming-keyword-spotting", "CLASSES": 4, "PACKER_PYTHON": find_packer_python(matrix)},
        **{"MODEL": "model.onnx", "RULE": lnnkb.check("model.onnx").errors()[0].rule, "DATA": "test.npz"},
        **{"CALL": "nn.Conv2d(8, 8, 3)", "SHAPE": "1,8,16,16", "ACCURACY": 0},
        **{"FAILING": "model.onnx", "LOG": "failed/logs/tpacker.log"},
    }
    printed = ""
    for line in (line for block in blocks("sh") for line in block.splitlines()):
        program, *words = shlex.split(Template(line).substitute(values))
        done = run(*words)
        wanted = next((statuses for start, statuses in STATUSES.items() if line.startswith(start)), {0})
        assert program == "lnnkb" and done.exit_code in wanted, f"{line}\n{done.output}"
        printed += done.stdout
    assert Path("firmware/model.pkg").exists() and Path("bundle/problem.md").exists()
    of_other_outcomes = {"would_fit", "inconclusive"}
    of_python = {word for block in blocks("python") for word in re.findall(r"\w+", block)}
    named = set(re.findall(r"`([a-z_-]+)`", BLOCK.sub("", TEXT))) - of_other_outcomes - of_python
    commands = (run("--help").stdout + run("fix", "--help").stdout).split()
    assert not [it for it in named if f'"{it}"' not in printed and it not in (*commands, *printed.split())]


def test_the_python_runs(capsys):
    torch = pytest.importorskip("torch")
    model = torch.nn.Sequential(torch.nn.Conv2d(1, 8, 3), torch.nn.Flatten(), torch.nn.Linear(8 * 36, 4))
    for block in blocks("python"):
        exec(block, {"model": model, "example": torch.zeros(1, 1, 8, 8), "chip": "LS2684L0U", "release": "3.0.10"})
    assert "supported on" in capsys.readouterr().out
