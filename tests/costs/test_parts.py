"""Part numbers, the SDK's budget, and sizes with units."""

import json
from pathlib import Path

import onnx
import pytest

import lnnkb
from lnnkb.errors import UsageError
from lnnkb.units import parse_size

SPOTTER = Path(__file__).parents[2] / "examples/keyword_spotter.onnx"


@pytest.mark.parametrize(
    ("text", "size"),
    [
        *(("200KB", 204800), ("1 MiB", 1 << 20), ("1.5m", 3 << 19), ("0x58000", 360448), ("360,448 bytes", 360448)),
        *(("６４\u00a0ｋB", 65536), (" 0 ", 0)),
    ],
)
def test_a_size_as_people_type_it(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "KB", "-1", "1.5", "1,5MB", "1e6", "2 TB", "9" * 40])
def test_what_is_no_size(text):
    with pytest.raises(ValueError, match="200KB"):
        parse_size(text)


def test_the_packer_is_given_plain_bytes_and_the_page_names_them(run):
    assert lnnkb.check(SPOTTER, options=["-r", "200KB"]).packer_options == ["--ramsize", "204800"]
    assert "--threshold4 65536" in run("check", SPOTTER, "--threshold4", "64KiB", "--format", "html").stdout


@pytest.mark.parametrize(("name", "words"), [("ls2663", "no NPU"), ("LS2685", "no record"), ("CSK6011B", "CSK6011A")])
def test_a_part_is_never_guessed(name, words):
    with pytest.raises(UsageError, match=words):
        lnnkb.check(SPOTTER, name)


def test_a_part_has_its_own_psram(run, probe, tmp_path):
    onnx.save(
        probe("Expand", x="int8[1, 1, 1024]", shape="int64 = [1, 5000, 1024]").model, model := tmp_path / "m.onnx"
    )
    small, large = (lnnkb.check(model, part) for part in (" ls2682l0u", "LS2684"))
    assert (small.part, small.verdict, [found.rule for found in small.errors()]) == (
        "LS2682L0U",
        "blocked",
        ["Budget/part"],
    )
    assert (large.errors(), large.memory.psram_capacity, small.stages) == ([], 16 << 20, large.stages)
    assert "Budget/part" in run("check", model, "-p", "LS2682").stdout
    assert json.loads(run("limits", "-p", "LS2682", "--format", "json").stdout)["psram_bytes"] == 4 << 20


def test_the_sdks_budget_yields_to_a_limit_of_ones_own(run, tmp_path):
    assert run("check", SPOTTER, "--budget", "arcs-sdk").exit_code == 0
    assert "budget of 1024" in run("check", SPOTTER, "--budget", "arcs-sdk", "--max-share-mem", "1KB").stdout
    assert "arcs-sdk" in run("check", SPOTTER, "--budget", "arcs").stderr
    project = tmp_path / "lnnkb.toml"
    entry = f"[[models]]\npath = '{SPOTTER}'\nplatform = 'LS2682'\n"
    project.write_text(entry + "budget = {sdk = 'arcs-sdk', psram_buffer_bytes = '2 KB'}\n")
    shown = run("check", "--project", project).stdout
    assert "budget of 2048" in shown and "of 4194304 bytes" in shown


def test_the_next_command_keeps_the_part(run, data):
    done = run("check", data.parents[1] / "examples/keyword_spotter.onnx", "-p", "ls2682")
    assert done.stdout.rstrip().endswith("-p LS2682L0U")
