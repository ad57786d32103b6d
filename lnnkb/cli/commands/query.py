import click

from lnnkb.cli.options import complete_operator, format_option, with_settings
from lnnkb.cli.output import REPORT_FORMATS, emit_json, emit_reports
from lnnkb.engine.report import FORMAT_VERSION, exit_status
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.queries.node import query_operator


@click.command("query")
@click.argument("operator", shell_complete=complete_operator)
@click.option("--attr", "attributes", multiple=True, metavar="NAME=VALUE", help="Such as kernel_shape=7,7.")
@click.option("--input", "tensors", multiple=True, metavar="TENSOR", help="Such as 'int8[1,3,32,32]', in input order.")
@format_option(REPORT_FORMATS)
@with_settings
def command(
    operator: str, attributes: tuple[str, ...], tensors: tuple[str, ...], output_format: str, settings: Settings
) -> None:
    """Ask about one operator, by its ONNX, Linger, Thinker or PyTorch name."""
    if malformed := [text for text in attributes if "=" not in text]:
        raise UsageError(f"--attr {malformed[0]}: write NAME=VALUE, such as kernel_shape=3,3")
    given = {name.strip(): value.strip() for name, value in (text.split("=", 1) for text in attributes)}
    report = query_operator(operator, settings, given, tensors)
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, **report.to_json()})
    else:
        emit_reports([report], output_format)
    click.get_current_context().exit(exit_status([report.verdict]))
