from functools import partial
from textwrap import indent

import click

from lnnkb.calls.names import recorded_names
from lnnkb.cli.options import format_option, with_settings
from lnnkb.cli.output import REPORT_FORMATS, emit, emit_json, emit_reports
from lnnkb.cli.restating import given_options
from lnnkb.engine.report import FORMAT_VERSION, exit_status
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.queries.asking import Adviser, platforms_asked
from lnnkb.records.matrix import Matrix
from lnnkb.render import answer


def _complete_name(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    return [name for name in recorded_names(Matrix(ctx.params.get("matrix_folder"))) if name.startswith(start)]


@click.command("query")
@click.argument("question", metavar="NAME|CALL", shell_complete=_complete_name)
@click.option(
    "--input",
    "tensors",
    multiple=True,
    metavar="SHAPE",
    help="A call's input, such as 1,16,32,32; or a node's tensor, such as 'int8[1,3,32,32]'. One for each, in order.",
)
@click.option("--attr", "attributes", multiple=True, metavar="NAME=VALUE", help="A node's, such as kernel_shape=7,7.")
@click.option("-v", "--verbose", is_flag=True, help="Also show the conditions that Linger's exports meet anyway.")
@format_option(REPORT_FORMATS)
@partial(with_settings, several_platforms=True)
def command(
    question: str,
    tensors: tuple[str, ...],
    attributes: tuple[str, ...],
    verbose: bool,
    output_format: str,
    platforms: tuple[str, ...],
    settings: Settings,
) -> None:
    """Ask whether a PyTorch layer or an ONNX node works. Without -p, the chips stand side by side.

    \b
    lnnkb query nn.Conv2d -p arcs
    lnnkb query 'nn.Conv2d(16, 32, 3, stride=2)' -p arcs --input 1,16,32,32
    """
    if malformed := [text for text in attributes if "=" not in text]:
        raise UsageError(f"--attr {malformed[0]}: write NAME=VALUE, such as kernel_shape=3,3")
    given = {name.strip(): value.strip() for name, value in (text.split("=", 1) for text in attributes)}
    chips = platforms_asked(settings, platforms or [value for name, value in given.items() if name == "platform"])
    reports = [Adviser(settings, platform).ask(question, given, tensors) for platform in chips]
    if output_format == "text" or (output_format == "markdown" and reports[0].answer):
        screen = answer.render(reports, given_options("tensors", "attributes"), verbose=verbose)
        emit(screen if output_format == "text" else indent(click.unstyle(screen), "    "))
    elif output_format == "json" and len(reports) == 1:
        emit_json({"format_version": FORMAT_VERSION, **reports[0].to_json()})
    else:
        emit_reports(list(reports), output_format)
    click.get_current_context().exit(exit_status([report.verdict for report in reports]))
