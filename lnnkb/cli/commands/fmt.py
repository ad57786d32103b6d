import difflib
from pathlib import Path

import click

from lnnkb.cli.options import matrix_option
from lnnkb.cli.output import emit
from lnnkb.errors import RecordError
from lnnkb.files import real_path, write_atomically
from lnnkb.records.kinds import KINDS
from lnnkb.records.location import matrix_roots
from lnnkb.render.escape import plain


@click.command("fmt")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a record is not in canonical form.")
@click.option("--diff", "show", is_flag=True, help="As --check, and show what would change.")
@matrix_option
def command(paths: tuple[Path, ...], check: bool, show: bool, matrix_folder: Path | None) -> None:
    """Give records their canonical form, in today's format. Comments, meaning and evidence are kept.

    PATHS are record files or folders; by default, the matrix. A record that does not load is left alone (exit 2).
    """
    from lnnkb.review.fmt import formatted, record_files
    from lnnkb.review.migration import outdated_files, rewrite_outdated

    chosen = paths or matrix_roots(matrix_folder)[-1:]
    changed = failed = 0
    outdated: list[Path] = []
    for folder in (path for path in chosen if path.is_dir() and path.resolve().name not in KINDS):
        if (found := outdated_files(folder)) and not (check or show):
            rewrite_outdated(folder)
        else:
            outdated += found
        if found:
            emit(f"{'Would upgrade' if check or show else 'Upgraded'} {len(found)} files in {plain(str(folder))}")
    records = {path: file for it in chosen for path, file in record_files(it).items() if path not in outdated}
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
    click.get_current_context().exit(2 if failed else 1 if (changed or outdated) and (check or show) else 0)
