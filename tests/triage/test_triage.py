import json
import shlex
import shutil

import pytest

from lnnkb.engine.settings import Settings
from lnnkb.triage.causes import triage
from lnnkb.triage.logs import Log
from lnnkb.triage.reading import signatures_of

TRACEBACK = """Error occurred: {message}
Traceback:
Traceback (most recent call last):
  File "/venv/site-packages/tpacker/tpacker.py", line 41, in tpacker
    graph = load(args)
  File "/venv/site-packages/tpacker/{file}", line 9, in {function}
    source line
{kind}: {message}
"""


def raised(kind, file, function, message):
    return TRACEBACK.format(kind=kind, file=file, function=function, message=message)


@pytest.fixture
def read(matrix):
    return lambda text, tool=None, exit_code=None, platform=None: triage(
        [Log("log", text, tool, exit_code)], Settings(matrix, platform)
    )


@pytest.fixture
def log(data):
    return lambda name: (data / "logs" / f"{name}.log").read_text("utf-8")


def causes(result):
    return [it.cause for it in result.hypotheses]


@pytest.mark.parametrize(
    ("name", "signature", "cause"),
    [
        ("tpacker-clip", "clip", "toolchain"),
        ("tpacker-sram-overflow-threshold3", "share-mem-overflow", "threshold"),
        ("tpacker-psramsize-ignored", "psramsize-ignored", "toolchain"),
        ("memreport-overflow", "report-dma", "threshold"),
        ("tvalidator-mismatch-batch", "tail-unwritten", "structure"),
        ("tvalidator-nothing-compared", "nothing-compared", "toolchain"),
        ("tvalidator-autopack-getlogin", "login-name", "environment"),
    ],
)
def test_a_real_failure_is_found_even_with_exit_status_0(read, log, name, signature, cause):
    result = read(log(name), exit_code=0)
    assert (result.outcome, result.diagnostic.signature, causes(result)[0]) == ("failed", signature, cause)


@pytest.mark.parametrize(
    ("text", "tool", "exit_code", "cause"),
    [
        ("", "test_thinker", 139, "toolchain"),
        ("", "test_thinker", -11, "toolchain"),
        ("", "test_dynamic", 139, "environment"),
        ("", "test_thinker", 124, "toolchain"),
        ("", None, 127, "environment"),
        ("5. Hardware-Aware Computational Graph\n", "tpacker", 124, "threshold"),
        ("段错误 (核心已转储)", None, None, "toolchain"),
        ("Error occurred: Kernel width exceeds limit", None, None, "structure"),
        ("tpacker: error: Either --graph_path or --config-file must be provided.", None, 2, "environment"),
        (raised("NameError", "combine.py", "check", "name 'platform' is not defined"), None, 1, "structure"),
        (raised("NameError", "op_split.py", "op_split", "name 'size' is not defined"), None, 1, "toolchain"),
        (raised("AssertionError", "ops/Pool.py", "checkparams", "a new limit"), None, 1, "structure"),
        (raised("AssertionError", "op_split.py", "op_split", "a new limit"), None, 1, "split-policy"),
        (raised("AttributeError", "ops/Pool.py", "f", "module 'numpy' has no attribute 'int'"), None, 1, "environment"),
    ],
)
def test_each_kind_of_failure_has_its_cause(read, text, tool, exit_code, cause):
    result = read(text, tool, exit_code)
    assert (result.outcome, causes(result)[0]) == ("failed", cause)


def test_no_signature_is_hidden_behind_another(matrix, read):
    for signature in signatures_of(matrix):
        if not (signature.elsewhere or signature.tools):
            assert read(signature.example).diagnostic.signature == signature.id


@pytest.mark.parametrize("name", ["tpacker-success", "tvalidator-pass"])
def test_only_a_whole_and_clean_run_is_ok(read, log, name):
    text = log(name)
    assert (read(text).outcome, read(text, exit_code=0).hypotheses) == ("ok", [])
    assert read(text, exit_code=1).outcome == "unrecognised"
    assert read(text + "FATAL: the disk is on fire\n", exit_code=0).outcome == "unrecognised"
    assert read(text[: len(text) // 2], exit_code=0).outcome == "no-evidence"
    assert read(text + text[: len(text) // 2], exit_code=0).outcome == "no-evidence"


def test_a_name_in_the_model_is_not_taken_for_an_error(read, log):
    assert read(log("tvalidator-pass").replace("'input'", "'error'")).outcome == "ok"


def test_silence_proves_nothing(read):
    assert read("", "test_thinker", 0).outcome == "no-evidence"
    assert read("file:./workspace/data/t##_1.txt is not create file", "test_thinker").outcome == "no-evidence"
    assert read("file:./workspace/data/t##_1.txt is not create file", "test_thinker", 0).outcome == "ok"
    assert read("some other program's words", exit_code=0).outcome == "unrecognised"


def test_the_earliest_specific_diagnostic_wins(read):
    result = read(
        "Error: something\nFailed to open file: a.pkg\nFailed to tGetMemoryPlan: ret = 20001\n", exit_code=139
    )
    assert (result.diagnostic.signature, result.diagnostic.line) == ("simulator-file", 2)


def test_a_message_points_to_its_own_operators_rule(read):
    result = read(raised("AssertionError", "ops/Conv1dInt.py", "checkparams", "kernel_w for Conv1dInt exceed limit"))
    assert result.diagnostic.rules == ["Conv1dInt/kernel"]


def test_a_memory_report_is_held_against_the_platform(read, log):
    text = log("memreport-overflow").replace("825520", "500000")
    outcomes = [read(text, platform=platform).outcome for platform in ("arcs", "venus", None)]
    assert outcomes == ["failed", "ok", "no-evidence"]


def test_the_model_gives_the_node_and_a_command_that_can_be_pasted(run, data, tmp_path):
    model = shutil.copy(data / "act_silu.arcs.onnx", tmp_path / "it's $(mine).onnx")
    (tmp_path / "log").write_text(
        raised("AttributeError", "Graph.py", "f", "'NoneType' object has no attribute 'set_input'")
    )
    done = run("triage", "--log", tmp_path / "log", "--model", model, "--threshold4", "4096", "--format", "json")
    first = json.loads(done.output)["hypotheses"][0]
    assert done.exit_code == 1 and first["node"] and first["op_type"] in first["node"]
    assert shlex.split(first["next"]) == ["lnnkb", "check", str(model), "--threshold4", "4096", "-p", "arcs"]


def test_the_runtimes_index_and_tvalidators_tensor_name_the_users_node(run, data, tmp_path):
    def node(model, text):
        (tmp_path / "log").write_text(text)
        done = run("triage", "--log", tmp_path / "log", "--model", data / model, "--format", "json")
        return json.loads(done.output)["hypotheses"][0]["op_type"]

    # The packer makes a Split and two convolutions of the one grouped node.
    assert node("layer_conv2d_group2.arcs.onnx", "forward error code :-1, op index :0, op name: Split") == "QConv2d"
    mismatch = "Consistency verification failed!\n-> [!] First mismatch tensor: Dequant_output__0_Quant_output_0"
    assert node("layer_conv2d.arcs.onnx", mismatch) == "QConv2d"


def test_several_logs_give_the_most_telling_failure(run, data):
    logs = [data / "logs" / f"{name}.log" for name in ("tpacker-sram-overflow-threshold3", "memreport-overflow")]
    assert (
        json.loads(run("triage", "--log", *logs, "--format", "json").output)["diagnostic"]["signature"] == "report-dma"
    )


def test_a_logs_text_stays_text(run, tmp_path):
    (tmp_path / "log").write_text("Error: <img src=x> \u202e[link](y)")
    assert "\u202e" not in run("triage", "--log", tmp_path / "log").output
    assert "<img" not in run("triage", "--log", tmp_path / "log", "--format", "markdown").output


@pytest.mark.parametrize("arguments", [(), ("--log", "absent"), ("--log", __file__, "--tool", "gcc")])
def test_an_unusable_call_exits_2(run, arguments):
    done = run("triage", *arguments)
    assert done.exit_code == 2 and len(done.output.splitlines()) == 1


def test_with_the_model_a_threshold_is_blamed_only_if_one_helps(run, data):
    def first(ramsize):
        log, model = data / "logs/tpacker-sram-overflow-threshold3.log", data / "layer_conv2d.arcs.onnx"
        done = run("triage", "--log", log, "--model", model, "-r", ramsize, "--format", "json")
        return json.loads(done.output)["hypotheses"][0]

    assert first(100)["cause"] == "split-policy"
    helped = first(4500)
    options = shlex.split(helped["next"])[3:-2]
    assert helped["cause"] == "threshold"
    assert run("check", data / "layer_conv2d.arcs.onnx", "--through", "pack", *options).exit_code == 0
