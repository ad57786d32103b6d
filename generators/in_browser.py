"""Runs under Pyodide, called by docs/assets/worker.js: the command line itself, on files in the browser's memory."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import east_asian_width

from click.testing import CliRunner

import lnnkb
from lnnkb.engine.references import docs_for
from lnnkb.graph.reader import read_graph
from lnnkb.render import columns
from lnnkb.render.translation import translator

_COLOUR = r"\x1b\[[\d;]*m"
_BETWEEN_PHRASES = re.compile(rf"({_COLOUR}|\s*\n\s*|  +)")
_PHRASE = re.compile(r"([\s:]*)(.*?)([\s:]*)")
_RULE = re.compile(r"[\w.]+/[a-z][\w-]*")

# Unpacking gave the files their times in any order; the compiled matrix counts as current if it is the newest.
(Path(lnnkb.__file__).parent / "_data" / "records.compiled").touch()
os.environ |= {"LNNKB_HOME": "/nothing-installed", "LNNKB_CACHE_DIR": "/tmp"}
columns.WIDTH = 1 << 20  # the page wraps lines itself
_MATRIX = lnnkb.Matrix()


def run(arguments: list[str], files: dict[str, memoryview], language: str) -> str:
    """As JSON: the exit status, what was printed, the pages of the rules in it, and the inputs of open size."""
    from lnnkb.cli.main import cli

    with TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            for name, content in files.items():
                Path(name).write_bytes(content)
            result = CliRunner().invoke(cli, arguments, color=True, prog_name="lnnkb")
            inputs = _open_inputs([name for name in files if name in arguments]) if arguments[0] == "check" else {}
        finally:
            os.chdir("/")
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    answer: dict[str, Any] = {"status": result.exit_code, "inputs": inputs}
    if result.stdout.startswith("<!DOCTYPE"):
        return json.dumps(answer | {"page": result.stdout})
    pages = {rule: page for rule in _RULE.findall(result.output) for page in docs_for(_MATRIX, rule)[:1]}
    return json.dumps(answer | {"output": _translated(result.output, language), "pages": pages})


def _translated(output: str, language: str) -> str:
    """Colours stay, and a translation in a column is padded to the width of its original."""
    parts = _BETWEEN_PHRASES.split(output)
    for index in range(0, len(parts), 2):
        if match := _PHRASE.fullmatch(parts[index]):
            words = translator(language)(match[2])
            in_column = re.match(f"({_COLOUR})*  ", "".join(parts[index + 1 : index + 6]))
            gap = len(match[2]) - len(words) - sum(east_asian_width(it) in "WF" for it in words)
            parts[index] = match[1] + words + match[3] + " " * gap * bool(in_column)
    return "".join(parts)


def _open_inputs(models: list[str]) -> dict[str, str]:
    """Each with its shape as far as the model states it."""
    inputs = {}
    for model in models:
        with suppress(lnnkb.LnnkbError):  # the report says why it cannot be read
            for tensor in (tensor for tensor in read_graph(model).inputs if tensor.dims is None):
                names = iter(tensor.dim_names)
                inputs[tensor.name] = ",".join(str(next(names, None) or size or "?") for size in tensor.shape or ())
    return inputs
