import difflib
from pathlib import Path

import click

from lnnkb.cli.options import matrix_option
from lnnkb.cli.output import emit
from lnnkb.errors import RecordError
from lnnkb.files import real_path, write_atomically
from lnnkb.records.location import matrix_roots
from lnnkb.render.escape import plain


@click.command("fmt")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a record is not in canonical form.")
@click.option("--diff", "show", is_flag=True, help="As --check, and show what would change.")
@matrix_option
def command(paths: tuple[Path, ...], check: bool, show: bool, matrix_folder: Path | None) -> None:
    """Give records their canonical form. Comments, meaning and evidence are kept.

    PATHS are record files or folders; by default, the matrix. A record that does not load is left alone (exit 2).
    """
    from lnnkb.review.fmt import formatted, record_files

    chosen = paths or matrix_roots(matrix_folder)[-1:]
    records = {path: file for it in chosen for path, file in record_files(it).items()}
    changed = failed = 0
    for path, file in records.items():
        try:
            text = formatted(file, path)
        except RecordError as error:
            click.echo(f"lnnkb: {plain(str(error))}", err=True)
            failed += 1
            continue
        if (before := path.read_bytes()) == text.encode():
            continue
        changed += 1
        if not (check or show):
            mode = path.stat().st_mode
            write_atomically(real_path(path), text)
            path.chmod(mode)
        emit(f"{'Would reformat' if check or show else 'Reformatted'} {plain(str(path))}")
        if show:
            lines = before.decode(errors="replace").split("\n"), text.split("\n")
            emit("\n".join(map(plain, difflib.unified_diff(*lines, str(path), str(path), lineterm=""))))
    emit(f"{len(records) - changed - failed} of {len(records)} records were in canonical form already.")
    click.get_current_context().exit(2 if failed else 1 if changed and (check or show) else 0)
