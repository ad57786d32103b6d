"""The shell script that repeats a bundle's failure with the vendor's tools alone."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from shlex import join, quote

from lnnkb.gate.attempt import Attempt
from lnnkb.gate.tools import Tools
from lnnkb.toolchain.programs import start_code
from lnnkb.triage.causes import Diagnostic
from lnnkb.triage.logs import clean_lines

_SECONDS_FOR_A_HANG = 30
_START = """\
#!/bin/sh
# Repeats the failure that problem.md describes, in a temporary folder.
# Exit status: 1 it fails as described, 0 it does not fail, 2 a tool is missing or it fails in another way.
#   TPACKER_PYTHON  a Python that has tpacker, if tpacker is not on PATH
#   THINKER_BIN     the bin folder of the x86 simulator, if the failure is one at run time
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit 2
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cp "$here/model.onnx" "$work" || exit 2
# Variables may hold relative paths.
absolute() { if [ -n "${1##/*}" ] && [ -e "$1" ]; then printf %s "$PWD/$1"; else printf %s "$1"; fi; }
python=$(absolute "${TPACKER_PYTHON:-${LNNKB_PACKER_PYTHON:-}}")
bin=$(absolute "${THINKER_BIN:-}")
cd "$work" || exit 2

finish() { echo "repro.sh: $2" >&2; exit "$1"; }
# Runs a command under a time limit, shows what it prints, and keeps its exit status in $status.
attempt() {
  if command -v timeout >/dev/null; then set -- timeout SECONDS "$@"; fi
  "$@" >log 2>&1
  status=$?
  cat log
}
"""
_FIND_PACKER = """\
if [ -z "$python" ] && ! command -v tpacker >/dev/null; then
  for candidate in {known}"${{LNNKB_HOME:-${{XDG_DATA_HOME:-$HOME/.local/share}}/lnnkb}}"/toolchains/*/bin/python; do
    if [ -x "$candidate" ]; then python=$candidate; break; fi
  done
  [ -n "$python" ] || finish 2 "put tpacker on PATH, or set TPACKER_PYTHON"
fi
if [ -n "$python" ]; then set -- "$python" -c {code}; else set -- tpacker; fi
"""


def repro_script(attempt: Attempt, diagnostic: Diagnostic | None, tools: Tools, with_paths: bool) -> str:
    """`with_paths` lets it fall back on where the tools are on this computer."""
    stage = attempt.failed_stage
    assert attempt.packed and stage
    known = f"{quote(str(tools.python))} " if with_paths and tools.python else ""
    hangs = any(log.exit_code == 124 for log in attempt.steps[stage].logs)
    seconds = ceil(tools.timeout or _SECONDS_FOR_A_HANG if hangs else tools.seconds)
    lines = [
        _START.replace("SECONDS", str(seconds)),
        _FIND_PACKER.format(known=known, code=quote(start_code("tpacker"))),
    ]
    lines.append(f'attempt "$@" {join(attempt.packed.arguments)}')
    packed = '[ "$status" -eq 0 ] && [ -s model.pkg ]'
    if stage == "pack":
        lines += [f'{packed} && finish 0 "the model packs"', _same_failure(attempt, diagnostic)]
    else:
        lines += [f'{packed} || finish 2 "the model no longer packs"', "", *_simulate(attempt, with_paths)]
        lines += _compare(attempt) if stage == "numerics" else _expect_no_output(attempt, diagnostic)
    return "\n".join(lines) + "\n"


def _simulate(attempt: Attempt, with_paths: bool) -> Iterator[str]:
    assert attempt.trial
    program, *arguments = attempt.trial.run.command
    name = Path(program).name
    found = f"printf %s {quote(program)}" if with_paths else f"command -v {name}"
    yield f'[ -n "$bin" ] || bin=$(dirname -- "$({found})")'
    yield f'[ -x "$bin/{name}" ] || finish 2 "set THINKER_BIN to the folder of {name} for {attempt.platform}"'
    yield 'cp "$here"/input*.bin . || exit 2'
    yield 'export LD_LIBRARY_PATH="$bin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"'
    yield "# Without line buffering, the message of an abort is lost."
    yield "if command -v stdbuf >/dev/null; then set -- stdbuf -oL; else set --; fi"
    yield f'attempt "$@" "$bin/{name}" {join(arguments)}'
    inputs = {f"input{index}.bin": data.nbytes for index, data in enumerate(attempt.trial.fed.values())}
    outputs = [it for it in arguments if it.startswith("output") and it.endswith(".bin")]
    # test_dynamic takes its output names from the argument positions that test_thinker uses, and appends.
    for output, argument in zip(outputs, arguments[1 + len(inputs) :], strict=False):
        if (slot := argument.partition(":")[0]) != output:
            yield f"[ -f {output} ] || tail -c +{inputs.get(slot, 0) + 1} {quote(slot)} >{output} 2>/dev/null"


def _expect_no_output(attempt: Attempt, diagnostic: Diagnostic | None) -> list[str]:
    return [
        '[ "$status" -eq 0 ] && [ -s output0.bin ] && finish 0 "the model runs"',
        _same_failure(attempt, diagnostic),
    ]


def _compare(attempt: Attempt) -> list[str]:
    assert attempt.trial and attempt.trial.run.outputs
    indices = [index for index, name in enumerate(attempt.trial.run.outputs) if name in attempt.reference]
    return [
        '[ "$status" -eq 0 ] && [ -s output0.bin ] || finish 2 "the model no longer runs"',
        *(
            f'cmp output{it}.bin "$here/reference{it}.bin" || finish 1 "output {it} differs from the reference"'
            for it in indices
        ),
        'finish 0 "the outputs equal the reference"',
    ]


def _same_failure(attempt: Attempt, diagnostic: Diagnostic | None) -> str:
    assert attempt.failed_stage
    log = attempt.steps[attempt.failed_stage].logs[-1]
    test = f'[ "$status" -eq {log.exit_code} ]'
    if diagnostic and diagnostic.line and diagnostic.signature != "no-output":
        # The end of the line: a path or a colour code may stand before it.
        line = clean_lines(log.text)[diagnostic.line - 1]
        test = f"grep -qF -e {quote(line.rpartition(' | ')[2].split(': ', 1)[-1].strip())} log"
    return f'{test} && finish 1 "it fails as described"\nfinish 2 "it fails, but not as described"'
