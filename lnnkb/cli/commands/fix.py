from pathlib import Path

import click

from lnnkb.cli.jobs import only_job, with_planner_of_one
from lnnkb.cli.options import format_option
from lnnkb.cli.output import REPORT_FORMATS, emit, emit_json, emit_reports
from lnnkb.engine.report import exit_status
from lnnkb.project.jobs import Planner
from lnnkb.render.progress import status_line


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
@click.option("--add-entry", is_flag=True, help="Keep OUT and its options in the project file, for `lnnkb check`.")
@format_option(REPORT_FORMATS)
@with_planner_of_one
def command(
    model: str,
    output: Path,
    approximate: bool,
    skip: tuple[str, ...],
    force: bool,
    add_entry: bool,
    output_format: str,
    planner: Planner,
) -> None:
    """Write a copy of a Linger export with the repairs that need no retraining, and say how to pack it.

    The exit status is that of checking the copy.
    """
    from lnnkb.project.entry import check_entry, entry_for, entry_text, write_entry
    from lnnkb.render.repairs import describe_cost, render, tpacker_command
    from lnnkb.repair.fixing import fix_model
    from lnnkb.repair.result import check_destination

    check_destination(output, [Path(model)])
    settings = only_job(planner, model).settings
    project_file = planner.file_for(output)
    with status_line() as progress:
        fix = fix_model(model, settings, approximate=approximate, skip=skip, progress=progress)
    entry = entry_for(fix, output, settings, project_file)
    if add_entry:
        check_entry(entry, project_file)
    fix.save(output, force=force)
    fix.report.model = str(output)
    if add_entry:
        write_entry(entry, project_file)
    if output_format == "json":
        written = {"model": model, "output": str(output), "command": tpacker_command(fix, output), "entry": entry}
        emit_json({**fix.to_json(), **written})
    elif output_format == "text":
        emit(render(fix, output, project_file, None if add_entry else entry_text(entry, project_file)))
    else:
        fix.report.notes += [f"Repaired ({it.grade}): {it.summary}" for it in fix.applied] + fix.notes
        fix.report.notes += [f"Cost: {describe_cost(fix.cost)}"] if fix.cost else []
        fix.report.notes.append(f"Options for tpacker: {' '.join(fix.tpacker_args) or 'none'}")
        emit_reports([fix.report], output_format)
    click.get_current_context().exit(exit_status([fix.report.verdict]))
