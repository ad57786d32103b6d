"""What runs lnnkb in a browser: Pyodide, numpy and onnx built for it, and lnnkb with its pure-Python libraries."""

import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import lnnkb
from lnnkb import Matrix, UsageError

FOLDER = "assets/engine"
_PYODIDE = ("pyodide-314.0.8.tgz", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_WHEELS = {
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl": (
        "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8"
    ),
    "onnx-1.24.0-cp312-abi3-pyemscripten_2026_0_wasm32.whl": (
        "5dc20177b8424cbba1faf92710c3f7a736e2818563697b438253d6628c6090f0"
    ),
}
_OWN_FILES = ("*.py", "reference/*.yaml", "render/*.css", "render/translations/*/*.json")
_LIBRARIES = ("charset_normalizer", "click", "protobuf", "ruamel.yaml", "typing_extensions", "packaging")
# onnx imports ml_dtypes for bfloat16 and the like. It has no build for a browser, and no chip has those types.
_WITHOUT_ML_DTYPES = b"""import numpy

def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return numpy.dtype([(name, "u2" if name == "bfloat16" else "u1")])
"""


def engine_files(matrix: Matrix, downloads: Path) -> dict[str, bytes]:
    """By their paths within the site. `downloads` keeps what was fetched."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
    files = {"lnnkb.zip": _zipped(_python_files(matrix))}
    for wheel, sha256 in _WHEELS.items():
        name, version, _, _, platform = wheel.removesuffix(".whl").split("-")
        command = [*pip, f"{name}=={version}", "--platform", platform, "--python-version", "3.14"]
        files[f"{name}.zip"] = _zipped(_what_runs(_fetched(downloads, wheel, sha256, command)))
    package = _fetched(
        downloads, *_PYODIDE, ["npm", "pack", "--silent", _PYODIDE[0].removesuffix(".tgz").replace("-", "@")]
    )
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        files |= {file: member.read() for file in _PYODIDE_FILES if (member := archive.extractfile(f"package/{file}"))}
    return {f"{FOLDER}/{file}": content for file, content in files.items()}


def _what_runs(wheel: bytes) -> Iterator[tuple[str, bytes]]:
    """With the licences, and without the tests, headers and sources, which are more than half of a wheel."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        for name in archive.namelist():
            if ".dist-info/" in name or (name.endswith((".py", ".so")) and not {"tests", "test"} & {*name.split("/")}):
                yield name, archive.read(name)


def _fetched(folder: Path, file: str, sha256: str, command: list[str]) -> bytes:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / file).is_file():
        if not (program := shutil.which(command[0])):
            raise UsageError(f"the site needs {command[0]} to fetch {file}")
        done = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise UsageError(f"cannot fetch {file}: {' '.join(done.stderr.strip().splitlines()[-1:])}")
    content = (folder / file).read_bytes()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise UsageError(f"{folder / file} is not the pinned file; delete it, and build again")
    return content


def _python_files(matrix: Matrix) -> Iterator[tuple[str, bytes]]:
    package = Path(lnnkb.__file__).parent
    for path in sorted(path for pattern in _OWN_FILES for path in package.rglob(pattern)):
        yield f"lnnkb/{path.relative_to(package).as_posix()}", path.read_bytes()
    yield "lnnkb/_data/matrix/.keep", b""
    yield "lnnkb/_data/records.compiled", matrix.compiled()
    yield "in_browser.py", Path(__file__).with_name("in_browser.py").read_bytes()
    yield "ml_dtypes.py", _WITHOUT_ML_DTYPES
    for library in _LIBRARIES:
        for file in distribution(library).files or ():
            if file.suffix == ".py" or (file.name.startswith("LICENSE") and ".dist-info" in file.parts[0]):
                yield file.as_posix(), file.read_binary()


def _zipped(files: Iterator[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
