from functools import partial
from pathlib import Path

import click

from lnnkb.cli.jobs import with_planner_of_one
from lnnkb.cli.options import format_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.errors import UsageError
from lnnkb.files import write_atomically
from lnnkb.project.jobs import Planner
from lnnkb.queries.written import parse_shape
from lnnkb.records.matrix import Matrix

_MOST_CLASSES = 1 << 20
# Those options of `check` that speak of a model which exists already.
_OF_A_MODEL = {
    **dict.fromkeys(("states", "input_shapes", "disabled_modules"), ()),
    **dict.fromkeys(("project_file", "dynamic_shape", "inputs", "outputs", "isstream", "measured_seconds"), None),
    "no_project": True,
}


def _complete_family(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    return [it.family for it in Matrix(ctx.params.get("matrix_folder")).families if it.family.startswith(start)]


def _before_any_model(command: click.Command) -> click.Command:
    assert command.callback
    command.params = [parameter for parameter in command.params if parameter.name not in _OF_A_MODEL]
    command.callback = partial(command.callback, **_OF_A_MODEL)
    return command


@_before_any_model
@click.command("design")
@click.argument("family", shell_complete=_complete_family)
@click.option("--input", "shape", metavar="SHAPE", help="The input of one call, such as 1,1,49,10.")
@click.option("--classes", type=click.IntRange(1, _MOST_CLASSES), metavar="N", help="How many it tells apart.")
@click.option("--out-dir", required=True, type=click.Path(file_okay=False, path_type=Path), help="For the files.")
@click.option("--force", is_flag=True, help="Replace files of the same names that hold something else.")
@format_option(("text", "json"))
@with_planner_of_one
def command(
    family: str,
    shape: str | None,
    classes: int | None,
    out_dir: Path,
    force: bool,
    output_format: str,
    planner: Planner,
) -> None:
    """Propose networks that fit a chip, an input and a budget, as PyTorch files to train.

    FAMILY is keyword-spotting, streaming-keyword-spotting, denoising, image-classification or detection.
    The exit status is 1 if nothing fits.

    \b
    lnnkb design keyword-spotting -p arcs --input 1,1,49,10 --classes 12 --max-psram 100KB --out-dir kws
    """
    from lnnkb.design.proposal import propose
    from lnnkb.render import design as render_design

    proposal = propose(family, parse_shape(shape) if shape else None, classes, planner.given)
    files = {proposal.file(it, out_dir): render_design.file_text(proposal, it).encode() for it in proposal.candidates}
    for path, content in () if force else files.items():
        if path.is_symlink() or (path.exists() and path.read_bytes() != content):
            raise UsageError(f"{path} holds something else; choose another --out-dir, or pass --force")
    for path, content in files.items():
        write_atomically(path, content)
    if output_format == "json":
        emit_json(proposal.to_json(out_dir))
    else:
        emit(render_design.text(proposal, out_dir))
    click.get_current_context().exit(0 if files else 1)
