import shlex
from pathlib import Path

import click

from lnnkb.cli.options import format_option, matrix_option, platform_option, toolchain_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.cli.restating import given_options
from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.engine.settings import Settings
from lnnkb.queries.asking import Adviser, platforms_asked
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain
from lnnkb.render.limits import platform_facts, render_platform, render_platforms


@click.command("limits")
@platform_option
@toolchain_option
@matrix_option
@click.option("-v", "--verbose", is_flag=True, help="Also show the packer's own limits and operators.")
@format_option(("text", "json"))
def command(
    platform: str | None, toolchain: str | None, matrix_folder: Path | None, verbose: bool, output_format: str
) -> None:
    """Show a chip's memory, and which layers it runs within which limits. Without -p, the chips stand side by side."""
    settings = Settings(Matrix(matrix_folder), None, toolchain)
    names, notes = platforms_asked(settings, [platform] if platform else []), settings.release_notes()
    part = settings.matrix.part(platform or "")
    chips = [platform_facts(settings.target(name), Adviser(settings, name).layers(), part) for name in names]
    if part and part.psram_bytes > (most := settings.target(names[0]).platform.psram_bytes):
        notes.append(f"The packer refuses a model that needs more than {most} bytes of PSRAM, whatever the part has.")
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, **({"chips": chips} if chips[1:] else chips[0]), "notes": notes})
        return
    shown = render_platforms(chips) if chips[1:] else render_platform(chips[0], verbose=verbose)
    if layers := chips[0]["layers"]:
        most_limited = max(layers, key=lambda name: len(layers[name]["limits"]))
        question = [most_limited, *([] if chips[1:] else ["-p", part.part if part else names[0]]), *given_options()]
        notes.append(f"Next: ask about one layer: lnnkb query {shlex.join(question)}")
    emit("\n\n".join((shown, *map(plain, notes))))
