from pathlib import Path

import click

from generators.build import CHECKOUT, generate
from lnnkb import LnnkbError, Matrix


@click.command()
@click.option("--out", type=click.Path(path_type=Path), default=CHECKOUT / "build", help="Gets docs/ and nav.yml.")
@click.option("--matrix", "folder", type=click.Path(path_type=Path), help="Another matrix, or an overlay.")
@click.option("--release", "releases", multiple=True, help="Offer only these releases, and the default one.")
def main(out: Path, folder: Path | None, releases: tuple[str, ...]) -> None:
    """Write the site's sources."""
    try:
        matrix = Matrix(folder)
        chosen = [matrix.release(name).version for name in releases]
        files = generate(matrix, out, chosen and [*chosen, matrix.default_release])
    except (LnnkbError, OSError) as error:
        click.echo(f"generators: {error}", err=True)
        raise SystemExit(2) from None
    click.echo(f"Wrote {len(files)} files to {out / 'docs'}.")


if __name__ == "__main__":
    main()
