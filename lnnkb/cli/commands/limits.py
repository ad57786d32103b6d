from pathlib import Path

import click

from lnnkb.cli.options import format_option, matrix_option, platform_option, toolchain_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.render.rules import platform_facts, render_platform


@click.command("limits")
@platform_option
@toolchain_option
@matrix_option
@format_option(("text", "json"))
def command(platform: str | None, toolchain: str | None, matrix_folder: Path | None, output_format: str) -> None:
    """Show a platform's memory, limits and operators."""
    settings = Settings(Matrix(matrix_folder), platform, toolchain)
    if settings.platform is None:
        raise UsageError(f"no platform is given; pass -p with one of {', '.join(settings.matrix.platforms)}")
    facts = platform_facts(settings.target(settings.platform))
    if output_format == "json":
        emit_json({"format_version": FORMAT_VERSION, **facts, "notes": settings.release_notes()})
    else:
        emit("\n\n".join((render_platform(facts), *settings.release_notes())))
