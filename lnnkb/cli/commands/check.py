import gc

import click

from lnnkb.cli.options import format_option, with_settings
from lnnkb.cli.output import REPORT_FORMATS, emit_reports
from lnnkb.engine.check import report_for
from lnnkb.engine.report import Report, exit_status
from lnnkb.engine.settings import Settings


@click.command("check")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...", type=click.Path(readable=False))
@format_option(REPORT_FORMATS)
@with_settings
def command(models: tuple[str, ...], output_format: str, settings: Settings) -> None:
    """Predict whether models pack, run and compute the right values."""
    # The collector would walk the whole graph again and again as it is built; between models is often enough.
    gc.disable()
    reports: list[Report] = []
    for model in models:
        if reports:
            gc.collect(0)
        reports.append(report_for(model, settings))
    gc.enable()
    emit_reports(reports, output_format)
    click.get_current_context().exit(exit_status([report.verdict for report in reports]))
