from pathlib import Path

import click

from lnnkb.cli.options import matrix_option
from lnnkb.cli.output import emit
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain import environment


@click.group("toolchain")
def command() -> None:
    """Manage the private copy of the vendor's packer."""


@command.command()
@click.argument("release", required=False)
@click.option("--python", type=click.Path(path_type=Path), help="The Python to make the environment from.")
@matrix_option
def install(release: str | None, python: Path | None, matrix_folder: Path | None) -> None:
    """Make a working environment for tpacker, apart from your own. LNNKB_HOME sets where."""
    matrix = Matrix(matrix_folder)
    release = environment.installable_release(matrix, release)
    installed = environment.install(matrix, release, python, emit)
    emit(f"tpacker {release} works: {installed.with_name('tpacker')}")
