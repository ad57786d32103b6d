"""The runtime's own tables. The figures are what tGetMemoryPlan of the x86 runtime asked for."""

from pathlib import Path

import pytest

import lnnkb
from lnnkb.engine.tables import table_bytes
from lnnkb.toolchain.package_memory import read_memory

SPOTTER = Path(__file__).parents[2] / "examples/keyword_spotter.onnx"


def test_the_simulators_figure_is_the_measured_one_and_the_chips_is_smaller():
    use = lnnkb.check(SPOTTER, toolchain="3.0.10").memory
    assert use.simulator_table_bytes == 11264
    assert 0 < use.table_bytes < use.simulator_table_bytes


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("dscnn_k3_v111.venus", []),
        ("layer_conv2d.arcs", ["--dma_prefetch", "False", "--threshold4", "1024", "-m", "params:share-mem"]),
        ("tdnn_dyn.arcs", ["-c", "t=8:64:8"]),
        ("tdnn_dyn.arcs", ["-c", "t=8:64:1"]),
    ],
)
def test_the_prediction_equals_what_the_package_holds(matrix, packer, data, model, options):
    path, release = data / f"{model}.onnx", matrix.release_of_packer(packer.digest, packer.version)
    report = lnnkb.check(path, model.partition(".")[2], toolchain=release, options=options)
    contents = read_memory(packer.pack(path, report.platform, options).package).contents
    assert report.memory.table_bytes == table_bytes(contents, matrix.releases[release].tables.chip)


def test_a_budget_counts_the_tables(run):
    tables = lnnkb.check(SPOTTER).memory.table_bytes
    assert [run("check", SPOTTER, "--max-psram-buffers", most).exit_code for most in (tables - 1, tables)] == [1, 0]


def test_parameters_in_shared_memory_are_said_to_need_copying():
    assert any("copies nothing" in note for note in lnnkb.check(SPOTTER, options=["-m", "params:share-mem"]).notes)


def test_each_overflow_names_the_blocks_of_its_own_memory(judged):
    report = judged("Relu", N=1, C=1, H=2, W=3_000_000, options="-m subject.out:share-mem")
    found = {finding.rule: finding for finding in report.errors("pack")}
    assert "subject.out" in found["Graph/share-mem"].message and "subject" in found["Graph/share-mem"].affects
    assert "Largest" in found["Graph/psram"].message and "subject" not in found["Graph/psram"].affects
