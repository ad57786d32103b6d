from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lnnkb.cli.options import format_option, matrix_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.errors import ToolchainError
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain

if TYPE_CHECKING:
    from lnnkb.review.scan import Scan


@click.command("scan")
@click.option(
    "--toolchain-root",
    "roots",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A checkout of Thinker or Linger, a folder that holds both, or a virtual environment. May be repeated.",
)
@click.option("--python", type=click.Path(path_type=Path), help="A Python that has Thinker or Linger installed.")
@click.option("--toolchain", metavar="RELEASE", help="The records to compare Thinker with. By default the nearest.")
@matrix_option
@format_option(("text", "json"))
def command(
    roots: tuple[Path, ...], python: Path | None, toolchain: str | None, matrix_folder: Path | None, output_format: str
) -> None:
    """Read your own Thinker and Linger, and report where they differ from the records.

    None of their code is run. Exit status: 0 no difference, 1 differences, 3 some part could not be read.
    """
    from lnnkb.review.scan import scan

    matrix = Matrix(matrix_folder)
    result = scan(matrix, _packages(matrix, roots, python), toolchain)
    if output_format == "json":
        emit_json(result.to_json())
    else:
        emit("\n".join(map(plain, _lines(result))))
    click.get_current_context().exit(1 if result.differences else 3 if result.unread else 0)


def _packages(matrix: Matrix, roots: tuple[Path, ...], python: Path | None) -> dict[str, Path]:
    from lnnkb.installed import PACKER
    from lnnkb.toolchain.environment import find_packer_python
    from lnnkb.toolchain.sources import packages_of, packages_under

    places = [*([(python, packages_of(python))] if python else []), *((it, packages_under(it)) for it in roots)]
    for place, packages in places:
        if not packages:
            raise ToolchainError(f"found neither Thinker's tpacker nor Linger in {place}")
    if not places:
        # As for `check`, the user's own installation comes before lnnkb's private one.
        program = shutil.which(PACKER)
        pythons = (find_packer_python(matrix), program and Path(program).with_name("python"), Path(sys.executable))
        places = [(it, packages_of(it)) for it in pythons if it and it.exists()]
    if found := {name: folder for _, packages in places for name, folder in packages.items()}:
        return found
    raise ToolchainError("found neither Thinker nor Linger; name them with --toolchain-root or --python")


def _lines(result: Scan) -> Iterator[str]:
    for tool, found in (("Thinker", result.thinker), ("Linger", result.linger)):
        if found:
            commit = f", commit {found.commit[:12]}" if found.commit else ""
            yield f"{tool} {found.version or 'of unknown release'} in {found.folder}{commit}"
    if thinker := result.thinker:
        yield f"  tpacker: {len(thinker.operators)} operators, {len(thinker.aliases)} aliases"
        for name, device in sorted(thinker.devices.items()):
            sizes = f"shared memory {device.share_mem_bytes or '?'} bytes, PSRAM {device.psram_bytes or '?'} bytes"
            yield f"  {name}: {len(device.operators or ()) or '?'} listed operators, {sizes}"
    if result.linger and result.linger.modules:
        yield f"  Linger quantizes {len(result.linger.modules)} torch.nn modules"
    yield ""
    for it in result.differences:
        yield f"{' · '.join(filter(None, (it.tool, it.platform, it.subject)))}: {it.found} (recorded: {it.recorded})"
    yield from (f"Not compared, as it could not be read: {part}." for part in result.unread)
    yield from result.notes
    count = len(result.differences)
    records = " and ".join(f"{tool.title()} {release}" for tool, release in result.compared_with.items())
    yield f"{count or 'No'} difference{'s' * (count > 1)} from the records{records and f' of {records}'}."
    if result.thinker:
        yield "Names and sizes were compared, not limits. `lnnkb verify`, given the same toolchain, measures those."
