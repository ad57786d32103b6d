"""What runs lnnkb in the reader's browser: Pyodide, numpy built for it, and lnnkb with its pure-Python libraries."""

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
_NUMPY = (
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
)
_LIBRARIES = ("charset_normalizer", "click", "protobuf", "ruamel.yaml", "typing_extensions", "packaging")
# lnnkb reads a model with ONNX's message classes alone. The rest of that package is compiled code.
_WITHOUT_ONNX = b'raise ModuleNotFoundError("the browser has only the messages of onnx", name="onnx")\n'


def engine_files(matrix: Matrix, downloads: Path) -> dict[str, bytes]:
    """By their paths within the site. `downloads` keeps what was fetched."""
    name, version, _, _, platform = _NUMPY[0].removesuffix(".whl").split("-")
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
    wheel = _fetched(
        downloads, *_NUMPY, [*pip, f"{name}=={version}", "--platform", platform, "--python-version", "3.14"]
    )
    package = _fetched(
        downloads, *_PYODIDE, ["npm", "pack", "--silent", _PYODIDE[0].removesuffix(".tgz").replace("-", "@")]
    )
    files = {"numpy.zip": wheel, "lnnkb.zip": _zipped(_python_files(matrix))}
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        files |= {file: member.read() for file in _PYODIDE_FILES if (member := archive.extractfile(f"package/{file}"))}
    return {f"{FOLDER}/{file}": content for file, content in files.items()}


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
    for path in sorted([*package.rglob("*.py"), *package.glob("reference/*.yaml")]):
        yield f"lnnkb/{path.relative_to(package).as_posix()}", path.read_bytes()
    yield "lnnkb/_data/matrix/.keep", b""
    yield "lnnkb/_data/records.compiled", matrix.compiled()
    yield "in_browser.py", Path(__file__).with_name("in_browser.py").read_bytes()
    yield "onnx/__init__.py", _WITHOUT_ONNX
    for library in (*_LIBRARIES, "onnx"):
        for file in distribution(library).files or ():
            is_code = file.name == "onnx_ml_pb2.py" if library == "onnx" else file.suffix == ".py"
            if is_code or (file.name.startswith("LICENSE") and ".dist-info" in file.parts[0]):
                yield file.as_posix(), file.read_binary()


def _zipped(files: Iterator[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
