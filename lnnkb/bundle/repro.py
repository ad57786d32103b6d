"""The shell script that repeats a bundle's failure without lnnkb."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from shlex import join, quote

from lnnkb.gate.attempt import Attempt
from lnnkb.gate.tools import Tools
from lnnkb.toolchain.programs import start_code
from lnnkb.toolchain.simulator import LIBRARY, RUNNER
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
        simulator = tools.simulators[attempt.platform].folder if with_paths else None
        lines += [f'{packed} || finish 2 "the model no longer packs"', "", *_simulate(attempt, simulator)]
        lines += _compare(attempt) if stage == "numerics" else _expect_no_output(attempt, diagnostic)
    return "\n".join(lines) + "\n"


def _simulate(attempt: Attempt, folder: Path | None) -> Iterator[str]:
    assert attempt.trial
    if folder:
        yield f'[ -n "$bin" ] || bin={quote(str(folder))}'
    yield f'[ -f "$bin/{LIBRARY}" ] || finish 2 "set THINKER_BIN to the folder of {LIBRARY} for {attempt.platform}"'
    yield 'cp "$here"/input*.bin . || exit 2'
    yield 'export LD_LIBRARY_PATH="$bin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"'
    arguments = join(["model.pkg", *attempt.trial.run.setup])
    yield f'attempt "${{python:-python3}}" "$here/{RUNNER.name}" "$bin/{LIBRARY}" {arguments}'


def _expect_no_output(attempt: Attempt, diagnostic: Diagnostic | None) -> list[str]:
    return [
        '[ "$status" -eq 0 ] && [ -s output0.bin ] && finish 0 "the model runs"',
        _same_failure(attempt, diagnostic),
    ]


def _compare(attempt: Attempt) -> list[str]:
    assert attempt.trial and attempt.trial.outputs
    indices = [index for index, name in enumerate(attempt.trial.outputs) if name in attempt.reference]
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
