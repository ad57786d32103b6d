"""A config file means to lnnkb what it means to tpacker."""

import json
from dataclasses import replace

import pytest

import lnnkb
from lnnkb import PackerOptions
from lnnkb.engine.settings import Settings

CONFIG = (
    '{\n\t"Memory": {"threshold4": {"value": 2047, "comment": "c"}, "dump": true},\n\t"Device": {"platform": "ARCS"}\n}'
)


@pytest.fixture
def config(tmp_path):
    def write(content):
        text = json.dumps({"Options": content}) if isinstance(content, dict) else content
        (tmp_path / "config.json").write_bytes(text.encode() if isinstance(text, str) else text)
        return ["--config_file", str(tmp_path / "config.json")]

    return write


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_flag_wins_over_the_file(config, newline):
    words = config(CONFIG.replace("\n", newline))
    assert PackerOptions.parse(words) == PackerOptions(threshold4=2047, platform="ARCS")
    assert PackerOptions.parse([*words, "--threshold4", "9"]).arguments() == ["--threshold4", "9"]


QUIRKS = [
    ({"dma_prefetch": False}, [], 4704, "ignores dma_prefetch"),
    ({"dma_prefetch": True}, ["--dma_prefetch", "False"], 4096, ""),
    ({"ramsize": 4000}, ["-r", "655360"], None, "the config file's 4000 wins"),
    ({"ramsize": 4000}, ["-r", "655359"], 4704, ""),
]


@pytest.mark.parametrize(("content", "flags", "planned", "note"), QUIRKS)
def test_the_packers_own_precedence(matrix, data, config, content, flags, planned, note):
    options = [*config(content), *flags]
    report = lnnkb.check(data / "layer_conv2d.arcs.onnx", toolchain="3.0.4", options=options, matrix=matrix)
    assert (report.memory.share_mem_bytes if report.stages["pack"] == "pass" else None) == planned
    assert note in " ".join(report.notes)


@pytest.mark.parametrize(
    ("content", "flags", "before", "since"),
    [
        ({"dma_prefetch": False}, [], [], ["--dma_prefetch", "False"]),
        ({"ramsize": 4000}, ["-r", "655360"], ["--ramsize", "4000"], ["--ramsize", "655360"]),
        ({"ramsize": None, "psramsize": None}, [], None, []),
    ],
)
def test_thinker_3_1_0_has_mended_that(matrix, config, content, flags, before, since):
    old = Settings(matrix, toolchain="3.0.14", options=PackerOptions.parse([*config(content), *flags]))
    new = replace(old, toolchain="3.1.0")  # as a project file's release does to the command line's settings
    assert new.target("arcs").given_options.arguments() == since
    assert not any("config" in note for note in new.release_notes())
    if before is None:
        with pytest.raises(lnnkb.UsageError, match="ramsize must be a whole number"):
            old.target("arcs")
    else:
        assert old.options.arguments() == before


@pytest.mark.parametrize(("content", "flags", "planned", "_"), QUIRKS)
def test_the_real_packer_has_that_precedence(packer, data, config, content, flags, planned, _):
    result = packer.pack(data / "layer_conv2d.arcs.onnx", "arcs", [*config(content), *flags])
    assert (result.memory["SHARE_MEM"] if result.packed else None) == planned


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CONFIG.encode("utf-8-sig"), "byte-order mark; tpacker would ignore the file"),
        (CONFIG.encode("utf-16"), "not UTF-8"),
        (CONFIG.replace("thr", "THR"), "write 'threshold4'"),
        (CONFIG.replace('"dump"', '"threshold4"'), "occurs twice"),
        (CONFIG.replace("dump", "dunp"), "'dunp' is not a tpacker option"),
        (CONFIG[:-1], "not valid JSON at line 4"),
        ('{"threshold4": 1}', "expected sections"),
        ("[" * 20000, "nested too deeply"),
        ({"threshold4": "2047"}, "without quotes"),
        ({"threshold4": None}, "whole number"),
        ({"outputs": ["a"]}, "one string"),
        ({"outputs": "a, b"}, "spaces"),
        ({"strategy": "remove_quantdequant"}, "write 'Remove_QuantDequant'"),
        ({"dynamic_shape": "t"}, "NAME=MIN:MAX:FACTOR"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_tpacker_cannot_use_names_its_fault(config, content, cause):
    with pytest.raises(lnnkb.UsageError, match=cause):
        PackerOptions.parse(config(content))


def test_options_in_one_string_are_refused_with_the_list_to_write():
    with pytest.raises(lnnkb.UsageError, match=r"such as \['-r', '1024'\]"):
        lnnkb.check("model.onnx", options="-r 1024")
