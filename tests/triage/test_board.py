"""A board's serial log, in the words of the ARCS SDK and of the generated firmware."""

import json
import random

import onnx
import pytest

from lnnkb.engine.settings import Settings
from lnnkb.triage.causes import triage
from lnnkb.triage.logs import Log

CALLS = (
    "tInitialize()",
    "tGetMemoryPlan(memory_list, &num_memory, model_data, model_size)",
    "tModelInit(&model, model_data, model_size, memory_list, num_memory)",
    "tCreateExecutor(model, &executor, memory_list, num_memory)",
    "tGetInputInfo(executor, 0, &input)",
    "tSetInput(executor, 0, &input)",
    "tUpdateShape(executor, names, sizes, (int32_t)count)",
    "tForward(executor)",
    "tGetOutput(executor, 0, &output)",
    "tForward",
)
FAILURE = b"\x1b[31m[E][kws_ap] tForward(executor) failed: 40002\x1b[0m\r\n"
TESTED = "lnnkb-self-test/1 model=kws platform=arcs package=e148deb2 bits=32 thinker=3.0.10 calls=2/2 result="


@pytest.mark.parametrize("call", CALLS)
def test_every_status_of_every_call_is_explained(matrix, call):
    name = call.partition("(")[0]
    for status in (status for record in matrix.diagnostics for status in record.statuses):
        if status.name != "T_FORCE_STOP_VALUE" or name == "tForward":
            result = triage([Log("log", f"[I][kws] ready\n[E][kws] {call} failed: {status.code}\n")], Settings(matrix))
            assert (
                result.outcome == "failed"
                and f"{name} returned {status.code}, {status.name}" in result.diagnostic.means
            )


@pytest.mark.parametrize(
    ("line", "outcome", "signature"),
    [
        ("[E][kws] tForward(executor) failed: 40002", "failed", "kernel-refuses"),
        ("E/kws [12.5] tModelInit(&model) failed: 50000", "failed", "no-kernel"),
        ("[  1.250] [E][kws] share pool too small: need=400000 configured=360448", "failed", "small-pool"),
        ("[E][kws] tModelInit(&model) failed: 77", "unrecognised", "runtime-call"),
        (f"{TESTED}other-release", "failed", "self-test-release"),
        (f"kws: tForward failed: 4003\n{TESTED}runtime-error", "failed", "no-workspace"),
        (f"[I][boot] ready\n{TESTED}pass us=35000", "ok", None),
    ],
)
def test_a_line_of_a_board(matrix, line, outcome, signature):
    result = triage([Log("log", line)], Settings(matrix))
    assert (result.outcome, result.diagnostic and result.diagnostic.signature) == (outcome, signature)


@pytest.mark.parametrize("start", [b"", b"\xff\xfe", b"\0\0\xfe\xff"])
def test_the_noise_of_a_serial_port_hides_nothing(run, tmp_path, start):
    noise = random.Random(0).randbytes(3000)
    (tmp_path / "log").write_bytes(start + noise + FAILURE + noise[:51])
    assert "T_ERR_INVALID_DATATYPE" in run("triage", "--log", tmp_path / "log").stdout


def test_the_model_names_the_node(run, probe, tmp_path):
    onnx.save(probe("MaxPool").model, tmp_path / "model.onnx")
    (tmp_path / "log").write_bytes(FAILURE)
    options = ("--model", tmp_path / "model.onnx", "-m", "subject.out:psram", "--format", "json")
    result = json.loads(run("triage", "--log", tmp_path / "log", *options).stdout)
    assert (result["hypotheses"][0]["node"], result["diagnostic"]["rules"]) == ("subject", ["MaxPool/output-placement"])
    assert not result["notes"]
