"""`lnnkb design`, as a user calls it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from lnnkb.design.code import Task
from lnnkb.design.sizing import size
from lnnkb.engine.settings import Settings
from lnnkb.errors import RecordError

SPOTTER = ("keyword-spotting", "-p", "arcs", "--input", "1,1,16,10", "--classes", "4")
STREAMING = ("streaming-keyword-spotting", "-p", "arcs", "--input", "1,40", "--classes", "4")
OPTIONS = {"macs": "--max-macs", "psram_bytes": "--max-psram", "share_mem_bytes": "--max-share-mem"}
JOINING = """
import torch
from torch import nn
class Tiny(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear({{ F }}, {{ width }})
        self.last = nn.Linear({{ width }} * 2, 4)
    def forward(self, x):
        x = self.first(x)
        return self.last(torch.cat([x, torch.relu(x)], 1))
def build():
    return Tiny(), torch.zeros({{ N }}, {{ F }})
"""


@pytest.fixture
def design(run, tmp_path):
    def design(*words):
        done = run("design", *words, "--out-dir", tmp_path / "out", "--format", "json", "--force")
        answer = json.loads(done.stdout)
        assert done.exit_code == (0 if answer["candidates"] else 1)
        return answer

    return design


@pytest.mark.parametrize(("limit", "most"), [("macs", 400_000), ("psram_bytes", 60_000), ("share_mem_bytes", 20_000)])
def test_candidates_differ_and_keep_to_the_budget_and_the_first_uses_it(design, limit, most):
    candidates = design(*SPOTTER, OPTIONS[limit], most)["candidates"]
    assert most / 2 <= candidates[0][limit] and all(it[limit] <= most for it in candidates)
    assert len({Path(it["file"]).read_text() for it in candidates}) == len({it["macs"] for it in candidates}) >= 3


def test_a_budget_beyond_the_family_is_said_not_to_bind(run, tmp_path):
    done = run("design", *STREAMING[:2], "venusa", *STREAMING[3:], "--max-macs", 10**10, "--out-dir", tmp_path)
    assert done.exit_code == 0 and "The family has no width above" in done.stdout


def test_a_refusal_names_what_binds_and_what_it_offers_really_fits(design, run, tmp_path):
    refusal = design(*STREAMING, "--max-macs", 500, "--max-psram", "1MB")["refusal"]
    assert [finding["rule"] for finding in refusal["findings"]] == ["Budget/macs"]
    # One linear layer on the input, four in the cell and one for the classes, at a width of 8.
    least = 40 * 8 + 4 * 8 * 8 + 8 * 4
    assert [way["changes"] for way in refusal["would_fit"]] == [{"macs": least}, {"input": [1, 20]}]
    assert (
        f"would fit  --max-macs {least}" in run("design", *STREAMING, "--max-macs", 500, "--out-dir", tmp_path).stdout
    )
    assert not (tmp_path / "out").exists()
    assert design(*STREAMING, "--max-macs", least)["candidates"]


def test_time_is_a_budget_where_the_chip_has_a_cycle_model(design, run, tmp_path):
    from_psram, from_flash = (design(*STREAMING, "--max-time", "1ms", *sdk) for sdk in ((), ("--budget", "arcs-sdk")))
    assert 0.0005 <= from_flash["candidates"][0]["seconds"] <= 0.001
    assert from_flash["candidates"][0]["width"] < from_psram["candidates"][0]["width"]
    assert "--max-time 1ms" in Path(from_flash["candidates"][0]["file"]).read_text()
    done = run("design", *STREAMING[:2], "venusa", *STREAMING[3:], "--max-time", "1ms", "--out-dir", tmp_path)
    assert done.exit_code == 2 and "cycle model" in done.stderr


def test_a_large_input_gets_packer_options(design):
    image = ("--input", "1,3,224,224", "--classes", 2, "--max-macs", 4_000_000)
    first = design("detection", "-p", "venusa", *image, "--max-share-mem", "150KB")["candidates"][0]
    assert first["share_mem_bytes"] <= 150 * 1024
    assert " ".join(first["packer_options"]) in Path(first["file"]).read_text() and first["packer_options"]


def test_nothing_is_proposed_that_is_not_proven(design):
    assert not design(*STREAMING[:2], "mars", *STREAMING[3:])["candidates"]
    only_read = (*STREAMING, "--toolchain", "3.1.0", "--max-macs", 1000)
    assert design(*only_read)["refusal"]["would_fit"][0]["changes"] == {"through": "pack"}
    assert design(*only_read, "--through", "pack")["candidates"]


def test_the_costs_count_the_repairs(design):
    on_arcs, on_venus = (design(*STREAMING[:2], chip, *STREAMING[3:], "--max-macs", 700) for chip in ("arcs", "venus"))
    assert on_arcs["candidates"][0]["repairs"] == [] and on_venus["candidates"][0]["repairs"]
    assert on_venus["candidates"][0]["psram_bytes"] > on_arcs["candidates"][0]["psram_bytes"]


def test_what_a_chip_was_reported_to_fail_on_does_not_fit(matrix):
    family = matrix.families[0].replaced(code=JOINING, axes=["N", "F"])
    on_arcs, on_venusa = (size(family, Task((1, 8), 0), 16, 0, Settings(matrix, chip)) for chip in ("arcs", "venusa"))
    assert on_venusa.fits and on_arcs.report.verdict == "supported" and not on_arcs.fits
    assert [finding.rule for finding in on_arcs.obstacles] == ["Sighting/iqcat-hang"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("from torch import nn", "import os", "`import os` is no assignment"),
        ("{{ F }}", "{{ G }}", "'G' is undefined"),
        ("{{ F }}", "{{ F.__class__.__name__ }}", "unsafe"),
        ("self.last(", "self.lost(", "lost"),
    ],
)
def test_a_faulty_template_is_named(matrix, old, new, words):
    code = JOINING.replace(old, new)
    family = next(it for it in matrix.families if it.family == "denoising").replaced(code=code)
    with pytest.raises(RecordError, match=f"families/denoising.yaml: code: .*{words}"):
        size(family, Task((1, 8), 0), 8, 0, Settings(matrix, "arcs"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (SPOTTER[:1] + SPOTTER[3:], "needs the chip"),
        (SPOTTER[:3] + SPOTTER[5:], "--input N,C,H,W"),
        (SPOTTER[:5], "--classes N"),
        ((*SPOTTER, "--input", "49,10"), "takes --input N,C,H,W"),
        (("denoising", *STREAMING[1:]), "has no classes"),
        (("transformer", *SPOTTER[1:]), "the families are denoising, detection"),
    ],
)
def test_a_requirement_is_asked_for_and_never_assumed(run, tmp_path, words, message):
    done = run("design", *words, "--out-dir", tmp_path / "out")
    assert (done.exit_code, (tmp_path / "out").exists()) == (2, False) and message in done.stderr


def test_a_file_that_the_user_changed_is_kept(run, tmp_path):
    asked = ("design", *STREAMING, "--max-macs", 5000, "--out-dir", tmp_path)
    assert run(*asked).exit_code == run(*asked).exit_code == 0
    (edited := max(tmp_path.iterdir())).write_text("mine")
    assert (run(*asked).exit_code, edited.read_text()) == (2, "mine")
    assert run(*asked, "--force").exit_code == 0 and "def build" in edited.read_text()


def test_it_needs_no_torch_and_no_vendor_tool(no_tools, tmp_path):
    program = "import sys; sys.modules['torch'] = None; from lnnkb.cli.main import main; main()"
    words = ("design", *STREAMING, "--max-macs", "1000", "--out-dir", tmp_path)
    subprocess.run([sys.executable, "-c", program, *words], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("name", "family"), [("DS-CNN", "keyword-spotting"), ("ds_cnn", "keyword-spotting"), ("降噪", "denoising")]
)
def test_query_leads_from_a_name_to_its_family_and_gives_no_verdict(run, name, family):
    done = run("query", name)
    assert done.exit_code == 3 and f"families/{family}/" in done.stdout and f"lnnkb design {family} -p" in done.stdout
    assert json.loads(run("query", name, "-p", "venus", "--format", "json").stdout)["family"]["family"] == family


def test_the_recorded_accuracies_are_of_todays_code(matrix):
    for family, trained in ((record, it) for record in matrix.families for it in record.trained):
        given = dict(zip(*[iter(trained.requirements.split())] * 2, strict=True))
        task = Task(tuple(map(int, given["--input"].split(","))), int(given["--classes"]))
        sized = size(family, task, trained.width, trained.depth, Settings(matrix, given["-p"], given["--toolchain"]))
        assert (sized.parameters, sized.macs) == (trained.parameters, trained.macs), "run benchmarks/families.py"
