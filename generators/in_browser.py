"""Runs under Pyodide, called by docs/assets/worker.js: the command line itself, on files in the browser's memory."""

import os
from pathlib import Path

from click.testing import CliRunner

import lnnkb

_UNUSABLE = 2
_NEEDS_ONNX = "This needs ONNX's own library, which does not run in a browser. Use the command line:\n  lnnkb "

# Unpacking gave the files their times in any order; the compiled matrix counts as current if it is the newest.
(Path(lnnkb.__file__).parent / "_data" / "records.compiled").touch()
os.environ |= {"LNNKB_HOME": "/nothing-installed", "LNNKB_CACHE_DIR": "/tmp"}


def run(arguments: list[str]) -> tuple[int, str]:
    """The exit status, and what was printed, with its colours."""
    from lnnkb.cli.main import cli

    result = CliRunner().invoke(cli, list(arguments), color=True, prog_name="lnnkb")
    error = result.exception
    if isinstance(error, ModuleNotFoundError) and error.name == "onnx":
        return _UNUSABLE, _NEEDS_ONNX + " ".join(arguments)
    if error and not isinstance(error, SystemExit):
        raise error
    return result.exit_code, result.output
