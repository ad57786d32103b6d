import click

from lnnkb.checking import report_for
from lnnkb.cli.options import format_option, with_settings
from lnnkb.cli.output import REPORT_FORMATS, emit_reports
from lnnkb.engine.report import exit_status
from lnnkb.engine.settings import Settings


@click.command("check")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...", type=click.Path(readable=False))
@format_option(REPORT_FORMATS)
@with_settings
def command(models: tuple[str, ...], output_format: str, settings: Settings) -> None:
    """Predict whether models pack, run and compute the right values."""
    reports = [report_for(model, settings) for model in models]
    emit_reports(reports, output_format)
    click.get_current_context().exit(exit_status([report.verdict for report in reports]))
