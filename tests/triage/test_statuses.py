"""The runtime's status codes, in the words of each release and of tvalidator."""

import pytest

from lnnkb.engine.settings import Settings
from lnnkb.triage.causes import triage
from lnnkb.triage.logs import Log


@pytest.fixture
def read(matrix):
    return lambda text, *described: triage([Log("log", text, *described)], Settings(matrix))


@pytest.mark.parametrize(
    ("line", "cause", "meaning"),
    [
        ("Failed to tGetMemoryPlan: ret = 10002", "environment", "another platform"),
        ("forward error code :10002, op index :1, op name: SoftmaxInt", "threshold", "PSRAM"),
        ("index:1, op_name:SoftmaxInt, forward failed and ret=10002", "threshold", "PSRAM"),
        ("tModelInit failed with code: 50000", "structure", "no kernel"),
        ("Failed to gruint_luna: ret = 50000", "structure", "cannot write its result"),
        ("Failed to tModelInit: ret = 20000", "environment", "null"),
        ("Failed to tSetInput: ret = 40002", "environment", "another width"),
        ("tSetInput failed for input 0: 30002", "environment", "another rank"),
        ("tForward failed with code: 40002", "structure", "element types"),
        ("Failed to tForward: ret = 30001", "environment", "handle"),
        ("Failed to tUpdateShape: ret = 30002", "environment", "-c did not give"),
        ("tGetOutput failed at index 3, ret=40001", "environment", "no input or output"),
        ("Failed to {op->api->forward}: ret = 4003", "toolchain", "scratch space"),
    ],
)
def test_a_code_means_what_its_call_means_by_it(read, line, cause, meaning):
    result = read(line)
    assert (result.outcome, result.hypotheses[0].cause) == ("failed", cause) and meaning in result.diagnostic.means


def test_every_code_is_explained_for_any_call(matrix, read):
    for status in (status for record in matrix.diagnostics for status in record.statuses):
        for call in ("tGetMemoryPlan", "tModelInit", "tCreateExecutor", "tSetInput", "tUpdateShape", "tForward"):
            means = read(f"Failed to {call}: ret = {status.code}").diagnostic.means
            assert means.partition(f"{call} returned {status.code}, {status.name}: ")[2]


@pytest.mark.parametrize(
    ("name", "signature", "words"),
    [
        ("test_thinker-3.0.5-kernel", "kernel-refuses", "tForward returned"),
        ("test_thinker-3.0.10-kernel", "kernel-refuses", "tForward returned"),
        ("test_thinker-3.0.10-limit", "kernel-limit", "tForward returned"),
        ("tpacker-3.0.10-unknown-operator", "unknown-operator", "does not know"),
    ],
)
def test_the_logs_of_later_releases(read, data, name, signature, words):
    result = read((data / f"logs/{name}.log").read_text("utf-8"))
    assert (result.diagnostic.signature, result.hypotheses[0].cause) == (signature, "structure")
    assert words in result.diagnostic.means
    assert (result.hypotheses[0].node is not None) == (signature == "unknown-operator")


@pytest.mark.parametrize("tool", ["tpacker", "tvalidator", "tprofile"])
@pytest.mark.parametrize("kind", ["IndexError", "StopIteration"])
def test_a_crash_inside_a_tool_is_the_tools_fault(read, tool, kind):
    result = read(f'Traceback (most recent call last):\n  File "/venv/{tool}/new.py", line 3, in f\n    x\n{kind}')
    assert (result.outcome, result.hypotheses[0].cause, result.diagnostic.tool) == ("failed", "toolchain", tool)


def test_tprofile_succeeds_in_silence(read):
    assert [read("", "tprofile", code).outcome for code in (0, None)] == ["ok", "no-evidence"]
