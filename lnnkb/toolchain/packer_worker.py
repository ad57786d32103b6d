"""Runs in the packer's own environment: imports tpacker once, then forks for each job read from standard input.

Only the standard library is used, in syntax that the packer's oldest Python accepts.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import select
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

_ADDRESS_SPACE_BYTES = 6 << 30


def _note_failure(report: int) -> None:
    """tpacker's error names no node, but its stack knows one; read it when tpacker formats the traceback."""
    format_traceback = traceback.format_exc

    def format_and_note(*args: Any, **kwargs: Any) -> str:
        kind, error, stack = sys.exc_info()
        frames = [(frame, line) for frame, line in traceback.walk_tb(stack) if "tpacker" in frame.f_code.co_filename]
        nodes = [frame.f_locals.get("node") for frame, _ in frames]
        named = [str(node.name) for node in nodes if node is not None and hasattr(node, "op_type")]
        frame, line = frames[-1]
        failure = {
            "kind": kind.__name__ if kind else "",
            "message": str(error)[:500],
            "file": Path(frame.f_code.co_filename).name,
            "function": frame.f_code.co_name,
            "line": line,
            "node": named[-1][:500] if named else None,
        }
        os.write(report, json.dumps(failure).encode() + b"\n")
        return format_traceback(*args, **kwargs)

    traceback.format_exc = format_and_note


def _pack(packer: Any, job: dict[str, Any], report: int) -> int:
    import resource

    os.setsid()
    os.chdir(job["folder"])
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, _ADDRESS_SPACE_BYTES))
    log = os.open(job["log"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    _note_failure(report)
    sys.argv = ["tpacker", *job["arguments"]]
    try:
        packer.main()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def _run(packer: Any, job: dict[str, Any]) -> dict[str, Any]:
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        code = 1
        try:
            code = _pack(packer, job, writing)
        finally:
            os._exit(code)
    os.close(writing)
    reported, ended = b"", False
    # The pipe closes when the child ends. Standard input becomes readable only when lnnkb has gone away.
    while not ended and reading in select.select([reading, 0], [], [], job["timeout"])[0]:
        chunk = os.read(reading, 65536)
        reported, ended = reported + chunk, not chunk
    os.close(reading)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child, signal.SIGKILL)
    if not ended:
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
    failure = json.loads(reported.splitlines()[-1]) if reported else None
    return {"exit_code": code if ended else None, "failure": failure}


def _warm_up() -> None:
    """sympy and cffi build their tables on first use; pay for that once, not in every fork."""
    importlib.import_module("sympy").Symbol("n", integer=True) // 2 * 2 + 1
    structures = importlib.import_module("tpacker.resource_packer._type._ctype").tffi
    for name in structures.list_types()[0]:
        for spelling in (name, f"{name} *", f"{name}*"):
            structures.typeof(spelling)
    gc.freeze()


def main() -> None:
    sys.path.pop(0)  # this file's neighbours must not shadow the packer's imports
    with contextlib.redirect_stdout(sys.stderr):
        packer = importlib.import_module("tpacker.tpacker")
        registry = importlib.import_module("tpacker.graph_analysis.ops.base.Operator")
        with contextlib.suppress(Exception):
            _warm_up()
    greeting = {"file": packer.__file__, "operators": sorted(getattr(registry, "_OPERATORS", ()))}
    print(json.dumps(greeting), flush=True)
    for line in sys.stdin:
        print(json.dumps(_run(packer, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
