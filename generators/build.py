"""Collecting the written and the generated pages into one folder."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from generators import pages
from generators.browser import engine_files
from generators.catalog import Catalog
from generators.languages import CHINESE, with_chinese_links
from generators.lookup import script_data
from generators.machine import llms_text, matrix_json
from generators.navigation import navigation, navigation_yaml
from generators.prose import Prose
from lnnkb import Matrix, UsageError

CHECKOUT = Path(__file__).parent.parent
_MARKER = ".generated"


def generate(matrix: Matrix, out: Path, releases: Sequence[str] = ()) -> dict[str, bytes]:
    """Write `out/docs` and `out/nav.yml`. Every module of `generators.pages` contributes its `pages`.

    One that sets `TRANSLATED` writes them in Chinese too.
    """
    folder, docs = out / "docs", CHECKOUT / "docs"
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise UsageError(f"{folder} holds files that were not generated; choose another --out")
    catalog = Catalog(matrix, releases)
    written = {path.relative_to(docs).as_posix(): path for path in sorted(docs.rglob("[!.]*")) if path.is_file()}
    outline = written.pop("nav.yml")
    prose = Prose(catalog, CHECKOUT)
    texts = {
        name: prose.expand(name, path.read_text("utf-8")) for name, path in written.items() if name.endswith(".md")
    }
    written_at = {name: name for name in texts}
    for name, origin, content in _generated(catalog):
        if name in texts:
            raise UsageError(f"two pages are called {name}")
        texts[name], written_at[name] = content, origin
    texts |= {name: with_chinese_links(name, written_at[name], texts) for name in texts if name.startswith(CHINESE)}
    texts["assets/data.js"] = script_data(catalog, texts)
    nav = navigation(outline, [name for name in texts if name.endswith(".md")])
    texts |= {"matrix.json": matrix_json(catalog), "llms.txt": llms_text(catalog, nav, texts), _MARKER: ""}
    files = {name: path.read_bytes() for name, path in written.items()}
    files |= {name: content.encode() for name, content in texts.items()}
    files |= engine_files(matrix, CHECKOUT / ".cache" / "downloads")
    _synchronise(folder, files)
    (out / "nav.yml").write_text(navigation_yaml(nav), "utf-8")
    return files


def _generated(catalog: Catalog) -> Iterator[tuple[str, str, str]]:
    """Each page's name, the name for which it was written, and its content."""
    for found in iter_modules(pages.__path__):
        module = import_module(f"{pages.__name__}.{found.name}")
        yield from ((name, name, content) for name, content in module.pages(catalog))
        if getattr(module, "TRANSLATED", False):
            yield from ((CHINESE + name, name, content) for name, content in module.pages(catalog.speaking("zh")))


def _synchronise(folder: Path, files: dict[str, bytes]) -> None:
    """Unchanged files are left alone, so that a running `mkdocs serve` rebuilds only when it has to."""
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, content in sorted(files.items()):
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
