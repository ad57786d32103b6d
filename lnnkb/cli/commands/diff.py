import shlex
from pathlib import Path

import click

from lnnkb.cli.options import format_option, platform_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.records.terms import STAGES, Stage


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.argument("more_models", nargs=-1, metavar="", type=click.Path(path_type=Path))
@click.option(
    "--models",
    multiple=True,
    metavar="PATH...",
    type=click.Path(path_type=Path),
    help="Also list the models, or those in these folders, whose verdict changes.",
)
@platform_option
@click.option("--toolchain", metavar="RELEASE", help="Only this release of Thinker.")
@click.option(
    "--through", type=click.Choice(STAGES, case_sensitive=False), help="The last stage that counts for models."
)
@click.option("--packer-options", default="", metavar="TEXT", help="tpacker's options for the models, as one argument.")
@click.option(
    "--matrix",
    "matrix_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Your own records: those to read from each revision, or whose releases to compare.",
)
@click.option("--exit-code", is_flag=True, help="Exit with status 1 if anything differs.")
@format_option(("text", "markdown", "json", "rules"))
def command(
    old: str,
    new: str,
    more_models: tuple[Path, ...],
    models: tuple[Path, ...],
    platform: str | None,
    toolchain: str | None,
    through: Stage | None,
    packer_options: str,
    matrix_folder: Path | None,
    exit_code: bool,
    output_format: str,
) -> None:
    """Show what changes for users between OLD and NEW.

    Each is a git revision, a matrix folder (`.` is the working tree) or `bundled`; or both are Thinker releases.
    The format `rules` prints the arguments with which `lnnkb verify` measures what was touched.
    """
    from lnnkb.render import diff as output
    from lnnkb.review.diff import consequences
    from lnnkb.review.diff.compare import compare
    from lnnkb.review.diff.sides import open_sides

    if more_models and not models:
        raise UsageError(f"unexpected argument {str(more_models[0])!r}; models follow --models")
    files = consequences.model_files((*models, *more_models))
    try:
        options = PackerOptions.parse(shlex.split(packer_options))
    except ValueError as error:
        raise UsageError(f"--packer-options: {error}") from None
    sides = open_sides(old, new, matrix_folder)
    if toolchain and sides[1].release:
        raise UsageError("--toolchain has no use when two releases are compared")
    matrix, only = sides[1].matrix, sides[1].release or toolchain
    changes = compare(*sides, platform, toolchain)
    diff = output.Diff(sides[0].name, sides[1].name, changes, [only] if only else list(matrix.releases), len(files))
    # Unless releases are compared, both sides answer for the same one.
    release = Settings(matrix, toolchain=toolchain).release
    settings = [
        Settings(side.matrix, platform, side.release or release, through=through, options=options)
        if not platform or platform.strip().lower() in side.matrix.platforms
        else None
        for side in sides
    ]
    for before, after in consequences.judged(files, *settings):
        if flip := consequences.flip(before, after):
            diff.flips.append(flip)
        elif after.error:
            diff.unusable[after.model] = after.error
    if output_format == "json":
        emit_json(output.as_json(diff))
    elif output_format == "rules":
        installable = [version for version, record in matrix.releases.items() if record.install]
        for rule in consequences.touched_rules(changes, matrix, only or (installable or [release])[-1]):
            emit(rule)
    else:
        emit(output.as_markdown(diff) if output_format == "markdown" else output.as_text(diff))
    click.get_current_context().exit(2 if diff.unusable else 1 if exit_code and (changes or diff.flips) else 0)
