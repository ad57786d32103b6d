from pathlib import Path

import click

from lnnkb.cli.options import matrix_option
from lnnkb.cli.output import emit
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain import environment


@click.group("toolchain")
def command() -> None:
    """Install the vendor's packer, or measure your own."""


@command.command()
@click.argument("source", required=False, metavar="[RELEASE|CHECKOUT]")
@click.option("--toolchain-root", "root", type=click.Path(path_type=Path), metavar="DIR", help="A checkout of Thinker.")
@click.option("--python", type=click.Path(path_type=Path), help="The Python to make the environment from.")
@matrix_option
def install(source: str | None, root: Path | None, python: Path | None, matrix_folder: Path | None) -> None:
    """Make a working environment for tpacker, apart from your own. LNNKB_HOME sets where.

    Name a checkout of Thinker, or get the release that has a package. From then on it is your toolchain: every command
    runs it, and answers for its release.
    """
    matrix = Matrix(matrix_folder)
    if source and root:
        raise UsageError("name either a release or a checkout")
    if source and source not in matrix.releases and (Path(source).exists() or not source[0].isdigit()):
        root = Path(source)
    if root:
        release, installed = environment.install_checkout(matrix, root, python, emit)
    else:
        release, installed = environment.install_release(matrix, source, python, emit)
    emit(f"tpacker {release} works: {installed.with_name('tpacker')}")
    if release not in matrix.releases:
        emit(f"Thinker {release} has no records. To have lnnkb answer for it, run `lnnkb toolchain measure`.")
