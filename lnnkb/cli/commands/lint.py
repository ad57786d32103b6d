from dataclasses import asdict
from pathlib import Path

import click

from lnnkb.cli.options import format_option, matrix_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.render.escape import plain
from lnnkb.render.github import annotation


@click.command("lint")
@matrix_option
@format_option(("text", "json", "github"))
def command(matrix_folder: Path | None, output_format: str) -> None:
    """Check the records: schemas, references, logic and evidence.

    Needs no vendor tool. Exit status: 0 without errors, 1 with errors, 2 if there is no matrix.
    """
    from lnnkb.review.lint import lint

    findings = lint(matrix_folder)
    errors = sum(finding.severity == "error" for finding in findings)
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, "findings": [asdict(finding) for finding in findings]})
    else:
        for it in findings:
            if output_format == "github":
                emit(annotation(it.severity, it.message, file=it.file, line=str(it.line), title=it.check))
            else:
                label = click.style(f"{it.severity}[{it.check}]", fg="red" if it.severity == "error" else "yellow")
                emit(f"{plain(it.file)}:{it.line}: {label} {plain(it.message)}")
        emit(f"Errors: {errors}. Warnings: {len(findings) - errors}." if findings else "The records are clean.")
    click.get_current_context().exit(1 if errors else 0)
