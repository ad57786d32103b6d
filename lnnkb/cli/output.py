"""Writing to a terminal that may lack colour or UTF-8."""

import codecs
import io
import json
import os
import sys
from importlib import import_module
from typing import Any

import click

from lnnkb.engine.report import FORMAT_VERSION, Report

REPORT_FORMATS = ("text", "json", "markdown", "github")
_ASCII_FORMS = {"·": "-", "→": "->", "←": "<-", "±": "+-", "…": "...", "×": "x", "≤": "<=", "≥": ">="}


def _spell_in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _ASCII_FORMS.get(character) or character.encode("ascii", "backslashreplace").decode(), error.start + 1


def prepare_streams() -> None:
    codecs.register_error("lnnkb", _spell_in_ascii)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # the caller closed it
            setattr(sys, name, stream := io.StringIO())
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="lnnkb")


def emit(text: str) -> None:
    """Print to standard output, in colour only on a terminal and without NO_COLOR."""
    colourless = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(text, file=sys.stdout, color=False if colourless else None)


def emit_json(content: Any) -> None:
    emit(json.dumps(content, indent=2 if sys.stdout.isatty() else None))


def emit_reports(reports: list[Report], output_format: str) -> None:
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, "reports": [report.to_json() for report in reports]})
    else:
        emit(import_module(f"lnnkb.render.{output_format}").render(reports))
