"""Finding the files of a matrix."""

import os
from pathlib import Path

from lnnkb.errors import UsageError

_PACKAGE = Path(__file__).parent.parent


def data_folder(name: str) -> Path:
    """`matrix` or `schema`: inside the installed package, or at the top of a checkout."""
    installed = _PACKAGE / "_data" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def matrix_roots(folder: str | os.PathLike[str] | None) -> list[Path]:
    """The folders that make up the matrix, base first. One without toolchains.yaml overlays the bundled matrix."""
    if folder is None:
        return [data_folder("matrix")]
    root = Path(folder)
    if not root.is_dir():
        raise UsageError(f"the matrix folder {str(root)!r} does not exist")
    if (root / "matrix" / "toolchains.yaml").is_file():
        root /= "matrix"
    files = matrix_files([root])
    if not files:
        raise UsageError(f"the matrix folder {str(root)!r} holds no records")
    return [root] if "toolchains.yaml" in files else [data_folder("matrix"), root]


def matrix_files(roots: list[Path]) -> dict[str, Path]:
    """Each record's path within the matrix, and its file. A later root replaces the file of the same path."""
    files = {}
    for root in roots:
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            prefix = (parent := Path(folder)).relative_to(root).parts
            for name in names:
                stem, _, suffix = name.rpartition(".")
                if suffix.lower() in ("yaml", "yml", "json") and not name.startswith("."):
                    spelled = "json" if suffix.lower() == "json" else "yaml"
                    files["/".join((*prefix, f"{stem}.{spelled}"))] = parent / name
    return dict(sorted(files.items()))


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(data_folder("matrix"))


def replaces_bundled(file: str, path: Path) -> bool:
    return not is_bundled(path) and (data_folder("matrix") / file).is_file()
