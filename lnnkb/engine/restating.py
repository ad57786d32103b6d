"""Settings as a command line, so that a command which a report prints asks under the same ones."""

from lnnkb.engine.settings import Settings


def stated_options(settings: Settings) -> list[str]:
    """What the user gave and `query`, `check` and `fix` all take, without the platform."""
    folder = settings.matrix.folder
    stated = {"--toolchain": settings.toolchain, "--linger": settings.linger, "--matrix": folder and str(folder)}
    words = [word for flag, value in stated.items() if value for word in (flag, value)]
    for name, sizes in settings.input_shapes.items():
        words += ["--input-shape", f"{name}={','.join(map(str, sizes))}"]
    return [*words, *(["--through", settings.through] if settings.through else []), *settings.options.arguments()]
