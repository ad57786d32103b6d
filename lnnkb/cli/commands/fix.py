from pathlib import Path

import click

from lnnkb.cli.options import format_option, with_settings
from lnnkb.cli.output import REPORT_FORMATS, emit, emit_json, emit_reports
from lnnkb.engine.report import exit_status
from lnnkb.engine.settings import Settings


@click.command("fix")
@click.argument("model", type=click.Path(readable=False))
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    type=click.Path(path_type=Path, readable=False),
    help="The file to write.",
)
@click.option("--approximate", is_flag=True, help="Also apply the repairs that change the values a little.")
@click.option("--skip", multiple=True, metavar="REPAIR", help="Leave this repair out.")
@click.option("--force", is_flag=True, help="Replace OUT if it holds something else.")
@format_option(REPORT_FORMATS)
@with_settings
def command(
    model: str,
    output: Path,
    approximate: bool,
    skip: tuple[str, ...],
    force: bool,
    output_format: str,
    settings: Settings,
) -> None:
    """Write a copy of a Linger export with the repairs that need no retraining, and say how to pack it.

    The exit status is that of checking the copy.
    """
    from lnnkb.render.repairs import render, tpacker_command
    from lnnkb.repair.fixing import fix_model
    from lnnkb.repair.result import check_destination

    check_destination(output, [Path(model)])
    fix = fix_model(model, settings, approximate=approximate, skip=skip)
    fix.save(output, force=force)
    fix.report.model = str(output)
    if output_format == "json":
        emit_json({**fix.to_json(), "model": model, "output": str(output), "command": tpacker_command(fix, output)})
    elif output_format == "text":
        emit(render(fix, output))
    else:
        fix.report.notes += [f"Repaired ({it.grade}): {it.summary}" for it in fix.applied] + fix.notes
        fix.report.notes.append(f"Options for tpacker: {' '.join(fix.tpacker_args) or 'none'}")
        emit_reports([fix.report], output_format)
    click.get_current_context().exit(exit_status([fix.report.verdict]))
