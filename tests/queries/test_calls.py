"""Calls with a shape, against what the real toolchain did with those layers."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lnnkb
from lnnkb.calls.names import spellings
from lnnkb.engine.settings import Settings
from lnnkb.queries.asking import Adviser

REAL = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "layers.jsonl").read_text().splitlines()]
MAP = (1, 16, 16, 16)


@pytest.fixture(scope="module")
def ask(matrix):
    advisers = {}

    def ask(call, *inputs, platform="arcs", release="3.0.4"):
        if (platform, release) not in advisers:
            advisers[platform, release] = Adviser(Settings(matrix, None, release, "3.0.9"), platform)
        return advisers[platform, release].ask(call, inputs=inputs)

    return ask


def rules(report):
    return [finding.rule for finding in report.errors()]


@pytest.mark.parametrize("release", ["3.0.4", "3.0.10"])
def test_the_verdict_is_the_real_outcome(ask, release):
    wrong = [
        (row["call"], row["platform"], report.verdict, rules(report))
        for row in REAL
        for report in [ask(row["call"], row["input"], platform=row["platform"], release=release)]
        if report.verdict != ("supported" if row["outcome"][release] == "match" else "blocked")
    ]
    assert not wrong


@pytest.mark.parametrize(
    ("call", "shape", "rule"),
    [
        ("nn.Softmax()", (1, 64), "nn.Softmax/dim"),
        ("x.flatten(start_dim=1)", MAP, "Linger/keywords"),
        ("F.pad(x, (1, 1, 1, 1))", MAP, "F.pad/mode"),
        ("F.avg_pool2d(x, 2)", MAP, "AveragePool/unregistered"),
        ("nn.Conv2d(16, 16, 3, padding='same')", MAP, "nn.Conv2d/same-padding"),
        ("nn.LSTM(16, 16, 2, batch_first=True)", (1, 16, 16), "nn.LSTM/layers"),
        ("nn.LSTM(16, 16, batch_first=True)(x, (h, c))", (1, 16, 16), "LSTMInt/operands"),
        ("nn.AvgPool2d(2)", MAP, "AvgPool2dInt/rescale"),
        ("nn.AvgPool2d(2, divisor_override=3)", MAP, "AvgPool2dInt/divisor"),
        ("torch.cat([x, y, z], 1)", MAP, "torch.cat/two-tensors"),
        ("torch.exp(x)", (1, 64), "Exp/unregistered"),
    ],
)
def test_what_linger_really_stops_on_or_exports_badly_is_blocked(ask, call, shape, rule):
    assert rule in rules(ask(call, shape))


@pytest.mark.parametrize(
    "written",
    [
        "nn.Conv2d(16, 32, 7, 2, 3)",
        "torch.nn.Conv2d(in_channels=16, out_channels=32, kernel_size=(7, 7), stride=[2, 2], padding=7 // 2)",
        "Conv2d(16, 32, kernel_size=(7, 7), stride=(2, 2), padding=(3, 3), dtype=torch.float32)",
        "self.stem = nn.Conv2d(16, 32, 7, 2, 3),  # as in ResNet",
        "nn.Conv2d（16，32，7，2，3，padding_mode=“zeros”）",
        "nn.Sequential(nn.Conv2d(16, 32, 7, 2, 3), nn.ReLU())",
        "F.relu(nn.Conv2d(16, 32, 7, 2, 3)(x), inplace=True)",
    ],
)
def test_a_call_as_people_write_it(ask, written):
    assert [(it.rule, it.observed["kernel_shape"]) for it in ask(written, MAP).findings] == [
        ("Conv2dInt/kernel", "7x7")
    ]


@pytest.mark.parametrize("shape", ["1,16,16,16", "1x16x16x16", "(1, 16, 16, 16)", "torch.Size([1, 16, 16, 16])"])
def test_a_shape_as_people_write_it(ask, shape):
    assert ask("nn.ReLU", shape).uses[0].inputs == [list(MAP)]


def test_what_training_settles_is_listed_and_leaves_the_verdict_alone(ask):
    report = ask("nn.Conv2d(16, 32, 3)", MAP)
    assert report.verdict == "supported" and "Conv2dInt/right-shift" in [it.rule for it in report.depends_on]
    assert ask("nn.ReLU()", MAP).depends_on == []


def test_a_rule_that_no_trained_model_meets_is_not_open(ask):
    report = ask("nn.Sigmoid()", (1, 64), platform="venusa")
    assert rules(report) == ["iqSigmoid/input-range"]
    assert "iqSigmoid/input-range" not in [it.rule for it in report.depends_on]


def test_a_neighbours_own_fault_is_not_the_calls(ask):
    assert rules(ask("nn.Conv2d(16, 16, 1)", MAP, platform="venus")) == ["Conv2dInt/platform-quant"]
    assert ask("nn.ReLU()", MAP, platform="venus").verdict == "supported"
    assert ask("nn.Identity()", MAP, platform="mars").verdict == "blocked"


def test_without_a_shape_only_the_arguments_decide(ask):
    assert rules(ask("nn.Conv2d(3, 16, 7)")) == ["Conv2dInt/kernel"]
    assert ask("nn.Conv2d(3, 16, 3)").verdict == "unknown"
    assert rules(ask("nn.Conv2d(400, 16, 3)", (1, 400, 32, 32))) and ask("nn.Conv2d(400, 16, 3)").verdict == "unknown"


def test_it_says_whether_fix_mends_the_call(ask):
    assert ask("nn.Conv2d(8, 8, 7, padding=3)", (1, 8, 16, 16)).fix.repairs == ["stack-convolutions"]
    assert ask("nn.LSTM(16, 32, batch_first=True)", (1, 10, 16)).fix.tpacker_args == ["--dma_prefetch", "False"]
    assert ask("nn.Conv2d(16, 8, 3, stride=3)", MAP).fix is None
    assert ask("nn.Upsample(scale_factor=2, mode='bilinear')", MAP).fix is None


@pytest.mark.parametrize(
    ("call", "shape", "nearest"),
    [
        ("nn.Conv2d(8, 8, 7, padding=3)", (1, 8, 16, 16), "nn.Conv2d(8, 8, 5, padding=2)"),
        ("nn.Conv2d(16, 8, 3, stride=3, padding=1)", MAP, "nn.Conv2d(16, 8, 3, stride=2, padding=1)"),
        ("nn.Conv2d(16, 8, 3, padding='same')", MAP, "nn.Conv2d(16, 8, 3, padding=1)"),
        ("nn.Conv1d(16, 16, 15, padding=7)", (1, 16, 100), "nn.Conv1d(16, 16, 11, padding=5)"),
        ("nn.SiLU()", MAP, "x * torch.sigmoid(x)"),
        ("torch.cat([a, b, c], 1)", MAP, "torch.cat([torch.cat([a, b], 1), c], 1)"),
    ],
)
def test_the_nearest_call_works(ask, call, shape, nearest):
    offered = ask(call, shape).instead
    assert nearest in [other.call for other in offered]
    assert all(ask(other.call, *other.inputs).uses[0].fate == other.fate for other in offered)


def test_the_channels_that_are_offered_are_the_most_that_fit(ask):
    def depthwise(channels):
        return ask(f"nn.Conv2d({channels}, {channels}, 3, padding=1, groups={channels})", (1, channels, 4, 4))

    fitting = depthwise(1024).instead[0].inputs[0][1]
    assert (depthwise(fitting).verdict, depthwise(fitting + 1).verdict) == ("supported", "blocked")


def test_a_fixed_pool_is_not_offered_where_it_would_not_fit(ask):
    assert all(other.fate != "fails" for other in ask("nn.AdaptiveAvgPool2d(1)", (1, 1280, 7, 7)).instead)
    assert ask("nn.AdaptiveMaxPool2d(1)", (1, 64, 4, 4)).instead[0].call == "nn.MaxPool2d((4, 4))"


@pytest.mark.parametrize(
    ("call", "shape", "cause"),
    [
        ("nn.Conv2d(16, 32", "1,16,8,8", "is not a call"),
        ("nn.Conv2d(16, 32)", "1,16,8,8", "kernel_size"),
        ("nn.Conv2d(16, 32, 3, strides=2)", "1,16,8,8", "did you mean stride"),
        ("nn.Conv2d(16, 32, 3)", "1,3,8,8", "in_channels is 16"),
        ("nn.Conv2d(16, 32, 3)", "16,8,8", "4 dimensions"),
        ("nn.Conv2d(16, 32, 3)", "1,16,2,2", "do not fit an input of 1,16,2,2"),
        ("nn.Conv2d(16, 32, 3)", "N,16,8,8", "positive whole numbers"),
        ("nn.Conv2d(c, 32, 3)", "1,16,8,8", "write the value of c"),
        ("nn.Conv2D(16, 32, 3)", "1,16,8,8", "did you mean nn.Conv2d"),
        ("print(1)", "1,16", "no record describes a call of print"),
        ("nn.Linear(9**9**9, 1)", "1,16", "write its value"),
        ("x" + ".relu()" * 280, "1,16", "nested"),
        ("nn.ReLU(" + " " * 2000 + ")", "1,16", "2000 characters"),
    ],
)
def test_a_bad_call_names_its_fault(run, call, shape, cause):
    result = run("query", call, "-p", "arcs", "--input", shape)
    assert result.exit_code == 2 and cause in result.stderr


VALUES = st.sampled_from(
    [
        "-1",
        "0",
        "1",
        "2",
        "3",
        "16",
        "0.5",
        "None",
        "True",
        "'same'",
        "()",
        "(2,)",
        "(2,2)",
        "(1,-1)",
        "[x,y]",
        "y",
        "1e999",
        "2147483647",
        "...",
    ]
)


@given(data=st.data(), shape=st.sampled_from([(16,), (1, 16), (1, 16, 16), MAP]))
def test_any_arguments_give_an_answer_or_a_clear_error(ask, matrix, data, shape):
    spelling = data.draw(st.sampled_from(list(spellings(matrix).values())))
    try:
        report = ask(spelling.call(", ".join(data.draw(st.lists(VALUES, max_size=5)))), shape)
    except lnnkb.LnnkbError as error:
        assert str(error)
    else:
        assert report.verdict != "supported" or set(report.stages.values()) == {"pass"}


def test_the_suggested_command_runs_as_printed(run):
    last = run("query", "nn.Conv2d", "-p", "LS2684", "--toolchain", "3.0.4").stdout.splitlines()[-1]
    result = run(*shlex.split(last.partition("lnnkb ")[2]))
    assert result.exit_code == 0 and "supported on arcs with Thinker 3.0.4" in result.stdout


def test_a_call_that_works_needs_neither_numpy_nor_onnx(matrix):
    script = (
        "import sys, lnnkb; report = lnnkb.query('nn.Conv2d(3, 8, 3)', 'arcs', inputs=[(1, 3, 8, 8)]);"
        "print(report.verdict, [name for name in ('numpy', 'onnx', 'torch') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "supported []\n"


@pytest.mark.parametrize(
    ("call", "shape", "keeps"),
    [
        ("nn.AdaptiveAvgPool2d(4)", (1, 8, 8, 8), True),
        ("nn.AdaptiveAvgPool2d(3)", (1, 8, 7, 7), False),
        ("nn.AdaptiveMaxPool2d(3)", (1, 8, 7, 7), False),
        ("nn.AdaptiveMaxPool1d(3)", (1, 8, 7), False),
        ("F.avg_pool2d(x, 3, 1, 1)", (1, 8, 8, 8), True),
        ("F.avg_pool2d(x, 3, 1, 1, count_include_pad=False)", (1, 8, 8, 8), False),
        ("nn.AvgPool1d(3, 1, 1, count_include_pad=False)", (1, 8, 8), False),
        ("nn.LayerNorm(8, elementwise_affine=False)", (1, 8, 8), True),
    ],
)
def test_a_replacement_is_called_the_same_function_only_if_it_is(ask, call, shape, keeps):
    report = ask(call, shape, platform="venusa", release="3.0.10")
    assert report.verdict == "blocked" and any(other.keeps_function for other in report.instead) == keeps
    assert len({other.call for other in report.instead}) == len(report.instead)


@pytest.mark.parametrize("call", ["nn.Hardswish(inplace=True)", "nn.LeakyReLU(0.1, True)", "F.elu(x, inplace=True)"])
def test_an_activation_that_stays_float_may_not_work_in_place(ask, call):
    report = ask(call, MAP, release="3.0.10")
    assert [finding.rule for finding in report.errors("export")] == ["Linger/in-place"] and not report.fix
    assert report.instead[0].keeps_function and report.instead[0].fate == "after-fix"
