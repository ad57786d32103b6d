from pathlib import Path

import click

from lnnkb.cli.logs import given_logs, log_options
from lnnkb.cli.options import format_option, with_settings
from lnnkb.cli.output import emit, emit_json
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError


@click.command("triage")
@click.argument("more_logs", nargs=-1, metavar="--log FILE...", type=click.Path(readable=False))
@log_options
@click.option("--model", type=click.Path(path_type=Path, readable=False), help="The model, to have the node named.")
@format_option(("text", "json", "markdown"))
@with_settings
def command(
    more_logs: tuple[str, ...],
    log_files: tuple[str, ...],
    tools: tuple[str, ...],
    exit_codes: tuple[int, ...],
    model: Path | None,
    output_format: str,
    settings: Settings,
) -> None:
    """Explain a log of the vendor's tools, and rank the causes.

    Exit status: 0 a good run, 1 a known failure, 3 unrecognised or no evidence.
    """
    from lnnkb.render import triage as render_triage
    from lnnkb.triage.causes import EXIT_STATUS, triage
    from lnnkb.triage.locate import Subject

    if not (files := (*log_files, *more_logs)):
        raise UsageError("name a log with --log")
    result = triage(given_logs(files, tools, exit_codes), settings, Subject(model, settings) if model else None)
    if output_format == "json":
        emit_json(result.to_json())
    else:
        emit(render_triage.text(result) if output_format == "text" else render_triage.as_markdown(result))
    click.get_current_context().exit(EXIT_STATUS[result.outcome])
