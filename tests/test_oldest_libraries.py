"""Each library is used at least once. CI runs this file with the oldest versions that pyproject.toml allows, too."""

import importlib
import json
import pkgutil
import shutil
from pathlib import Path

import onnx
import pytest
from click.testing import CliRunner
from google.protobuf import json_format, text_format

import lnnkb
from lnnkb.cli.main import cli

ROOT = Path(__file__).parents[1]
GOOD, REFUSED = ROOT / "examples" / "keyword_spotter.onnx", ROOT / "examples" / "resnet_stem.onnx"


def run(*words):
    return CliRunner().invoke(cli, [str(word) for word in words], catch_exceptions=False)


def test_every_module_but_the_one_for_torch_imports():
    names = [path.relative_to(ROOT).with_suffix("").parts for path in (ROOT / "lnnkb").rglob("[a-z]*.py")]
    plain = [".".join(parts) for parts in names if parts[1] != "torch" and not parts[-1].endswith("_worker")]
    assert len(plain) > len(list(pkgutil.iter_modules(lnnkb.__path__)))
    assert all(importlib.import_module(name) for name in plain)


def test_the_records_compile_and_judge_an_export():
    assert lnnkb.check(GOOD, toolchain="3.0.4").verdict == "supported"
    assert "Conv2dInt/kernel" in {finding.rule for finding in lnnkb.check(REFUSED, toolchain="3.0.4").errors()}


@pytest.mark.parametrize(
    ("suffix", "write"), [("json", json_format.MessageToJson), ("pbtxt", text_format.MessageToString)]
)
def test_a_model_in_text_gives_the_same_verdict(tmp_path, suffix, write):
    (path := tmp_path / f"model.{suffix}").write_text(write(onnx.load(GOOD)))
    assert lnnkb.check(path, toolchain="3.0.4").verdict == "supported"


def test_fix_writes_a_copy_that_computes_the_same(tmp_path):
    fix = lnnkb.fix(REFUSED, toolchain="3.0.4")
    fix.save(tmp_path / "fixed.onnx")
    assert fix.comparison.agrees
    assert not lnnkb.check(tmp_path / "fixed.onnx", toolchain="3.0.4", options=fix.tpacker_args).errors()


def test_a_layer_is_judged_from_its_call():
    answer = run("query", "nn.Conv2d(16, 32, 3)", "-p", "arcs", "--input", "1,16,32,32", "--format", "json")
    assert json.loads(answer.stdout)["stages"]["export"] == "pass"


@pytest.mark.parametrize("output_format", ["text", "html", "markdown"])
def test_a_project_is_checked_in_each_format(tmp_path, monkeypatch, output_format):
    shutil.copy(REFUSED, tmp_path)
    (tmp_path / "lnnkb.toml").write_text('[[models]]\npath = "*.onnx"\ntoolchain = "3.0.4"\n')
    monkeypatch.chdir(tmp_path)
    result = run("check", "--format", output_format)
    assert (result.exit_code, "Conv2dInt/kernel" in result.stdout) == (1, True)


def test_a_model_is_profiled_and_a_rule_explained():
    assert json.loads(run("profile", GOOD, "--format", "json").stdout)["totals"]["macs"] > 0
    assert "kernel" in run("explain", "Conv2dInt/kernel").stdout
