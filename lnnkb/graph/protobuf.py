"""From a file to an ONNX ModelProto, naming the cause when the file is something else."""

from __future__ import annotations

import gc
import sys
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, cast

from lnnkb.errors import ModelError
from lnnkb.files import decode_text

if TYPE_CHECKING:
    from onnx import ModelProto

_COLLECT_AFTER_BYTES = 1 << 24
_bytes_read = 0
_MAX_BYTES = 2**31 - 1  # protobuf's own limit
_TEXT_FORMATS = {
    **dict.fromkeys((".onnxtxt", ".onnxtext"), "onnxtxt"),
    **dict.fromkeys((".textproto", ".txtpb", ".prototxt", ".pbtxt"), "textproto"),
    **dict.fromkeys((".json", ".onnxjson"), "json"),
}
_LOOK_ALIKES = (
    (0, b"PK\x03\x04", "a zip archive, probably a PyTorch checkpoint; export the model to ONNX first"),
    *((0, bytes((0x80, n)), "a pickle, probably a PyTorch checkpoint; export it to ONNX first") for n in range(2, 6)),
    (4, b"TFL3", "a TFLite model; the toolchain takes only Linger's ONNX exports"),
    (0, b"thinker", "a package that tpacker wrote; give the ONNX file it was made from"),
    (0, b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the model"),
    (0, b"\x1f\x8b", "a gzip archive; unpack it first"),
    (0, b"\x89HDF", "an HDF5 file, probably a Keras model; the toolchain takes only Linger's ONNX exports"),
)


@cache
def _model_class() -> type[ModelProto]:
    """ModelProto without `import onnx`, which takes longer than a whole check."""
    package = None if "onnx" in sys.modules else find_spec("onnx")
    messages = Path(package.origin).with_name("onnx_ml_pb2.py") if package and package.origin else None
    spec = spec_from_file_location("_lnnkb_onnx_messages", messages) if messages and messages.is_file() else None
    if spec and spec.loader:
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        return cast("type[ModelProto]", module.ModelProto)
    import onnx

    return onnx.ModelProto


def load_proto(path: Path) -> ModelProto:
    """Decode a binary or text ONNX file. External weight files are not read."""
    from google.protobuf.message import DecodeError

    data = _read(path)
    _release_earlier_models(len(data))
    for offset, magic, kind in _LOOK_ALIKES:
        if data.startswith(magic, offset):
            raise ModelError(f"not an ONNX model but {kind}")
    if text_format := _text_format(path, data):
        return _parse_text(data, text_format)
    try:
        model = _model_class().FromString(data)
    except (DecodeError, UnicodeDecodeError):
        # Every ONNX writer starts with ir_version, field 1.
        cause = "the ONNX file is truncated or damaged" if data.startswith(b"\x08") else "not an ONNX model"
        raise ModelError(cause) from None
    if not model.HasField("graph"):
        raise ModelError("not an ONNX model, or a truncated one: it holds no graph")
    return model


def _release_earlier_models(size: int) -> None:
    """A graph is a cycle of objects that holds its model's weights. The collector counts objects, and not bytes."""
    global _bytes_read
    if _bytes_read > _COLLECT_AFTER_BYTES:
        gc.collect()
        _bytes_read = 0
    _bytes_read += size


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise ModelError("a folder, not a model; name the .onnx file")
        if not path.is_file():
            raise ModelError("not a regular file" if path.exists() else "no such file")
        if path.stat().st_size > _MAX_BYTES:
            raise ModelError("larger than the 2 GB that an ONNX file can hold")
        data = path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the file: {error.strerror}") from None
    if not data:
        raise ModelError("the file is empty")
    return data


def _text_format(path: Path, data: bytes) -> str | None:
    if data.startswith(b"\x08"):
        return None
    head = data[:256].lstrip(b"\xef\xbb\xbf \t\r\n")
    if b"ir_version" in head or b"irVersion" in head:
        return {b"<": "onnxtxt", b"{": "json"}.get(head[:1]) or _TEXT_FORMATS.get(path.suffix.lower(), "textproto")
    return _TEXT_FORMATS.get(path.suffix.lower())


def _parse_text(data: bytes, text_format: str) -> ModelProto:
    import onnx
    import onnx.parser
    from google.protobuf import json_format
    from google.protobuf import text_format as textproto

    try:
        if text_format == "onnxtxt":
            return onnx.parser.parse_model(decode_text(data))
        parse = json_format.Parse if text_format == "json" else textproto.Parse
        return parse(decode_text(data), onnx.ModelProto())
    except (ValueError, RecursionError, onnx.parser.ParseError, json_format.Error, textproto.Error) as error:
        # ONNX's parser reports in bytes, since its excerpt may end within a character.
        said = error.args[0].decode(errors="replace") if error.args and isinstance(error.args[0], bytes) else str(error)
        detail = " ".join(said.replace("\xa0", "<no-break space>").split())[:300]
        raise ModelError(f"not a valid ONNX text file ({text_format}): {detail}") from None
