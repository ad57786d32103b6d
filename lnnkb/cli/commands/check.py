import click

from lnnkb.cli.jobs import with_planner
from lnnkb.cli.options import format_option
from lnnkb.cli.output import REPORT_FORMATS, emit, emit_json, emit_reports
from lnnkb.cli.restating import given_options
from lnnkb.errors import UsageError
from lnnkb.project.batch import Batch, check_jobs
from lnnkb.project.jobs import Planner
from lnnkb.render.closing import closing_line
from lnnkb.render.translation import LANGUAGES


@click.command("check")
@click.argument("models", nargs=-1, metavar="[MODEL]...", type=click.Path(readable=False))
@format_option((*REPORT_FORMATS, "html"))
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    default="en",
    help="Of the HTML page: English, or Chinese as a model translated it.",
)
@with_planner
def command(models: tuple[str, ...], output_format: str, language: str, planner: Planner) -> None:
    """Predict whether models pack, run and compute the right values. Without MODEL, check all that lnnkb.toml lists."""
    if language != "en" and output_format != "html":
        raise UsageError("only the HTML page is translated; add --format html")
    batch = check_jobs(planner.jobs(models), profiled=output_format == "html")
    if output_format == "json":
        emit_json(batch.to_json())
    elif output_format == "html":
        from lnnkb.render import html

        emit(html.render(batch, given_options("language"), language))
    elif batch.chips and output_format != "github":
        _emit_with_chips(batch, output_format, tables_suffice=output_format == "text" and bool(planner.platforms))
    else:
        emit_reports(batch.reports, output_format)
    if output_format == "text" and (line := closing_line(batch.reports, given_options("language"))):
        emit(f"\n{line}")
    click.get_current_context().exit(batch.exit_status)


def _emit_with_chips(batch: Batch, output_format: str, *, tables_suffice: bool) -> None:
    from lnnkb.render import chips

    if reports := [report for report in batch.reports if report.verdict == "error" or not tables_suffice]:
        emit_reports(reports, output_format)
        emit("")
    emit(chips.as_text(batch.chips) if output_format == "text" else chips.as_markdown(batch.chips))
