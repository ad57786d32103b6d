import json
from pathlib import Path

import click

from lnnkb.cli.jobs import with_model_settings
from lnnkb.cli.options import format_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.cli.runs import redact_option, run_options
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.render.escape import plain


@click.command("bundle")
@run_options
@redact_option
@click.option(
    "--search",
    type=click.IntRange(0, 10**6),
    metavar="SECONDS",
    help="How long to look for a smaller model; 120 by default, and 0 keeps it whole.",
)
@format_option(("text", "json"))
@with_model_settings
def command(
    model: Path,
    out_dir: Path,
    input_files: tuple[str, ...],
    python: Path | None,
    simulators: tuple[str, ...],
    validator_python: Path | None,
    timeout: int | None,
    redact: bool,
    search: int | None,
    output_format: str,
    settings: Settings,
) -> None:
    """Make a failing model smaller, and write a report that the toolchain's authors can run."""
    from lnnkb.bundle.assemble import MANIFEST, make_bundle
    from lnnkb.gate.attempt import run_attempt
    from lnnkb.gate.flow import prepare, settings_for_run
    from lnnkb.gate.folder import OutputFolder
    from lnnkb.gate.inputs import input_file
    from lnnkb.gate.tools import open_tools

    folder = OutputFolder(out_dir, MANIFEST)
    with (
        folder.claimed([model, *(input_file(it)[1] for it in input_files)]),
        open_tools(settings.matrix, python, simulators, validator_python, timeout) as tools,
    ):
        settings = settings_for_run(model, settings, tools)
        examination, attempt = prepare(model, settings, input_files)
        if examination.report.linger:
            raise UsageError(f"{model} is a float model; bundle Linger's export of it")
        del examination  # it holds a copy of the weights
        run_attempt(attempt, tools, model, settings.through or "numerics")
        bundle, files = make_bundle(model, attempt, settings, tools, redact=redact, search_seconds=search)
        folder.publish(files)
    if output_format == "json":
        emit_json(json.loads(files[MANIFEST]))
        return
    diagnostic = bundle.triage.diagnostic
    emit(plain(f"{bundle.stage} fails" + (f": {diagnostic.text}" if diagnostic else "")))
    for line in (f"{bundle.nodes} of {bundle.original_nodes} nodes kept.", *bundle.notes):
        emit(f"  {plain(line)}")
    emit(plain(f"Read {out_dir / 'problem.md'} before you send the folder."))
