"""Stored tensors: their facts at once, their values only on demand."""

from __future__ import annotations

import struct
from functools import cache, partial
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING

from lnnkb.errors import ModelError
from lnnkb.graph.model import ITEM_BYTES, Tensor, Values

if TYPE_CHECKING:
    from onnx import TensorProto

MAX_DIM = 2**31 - 1
MAX_RANK = 32

# ONNX element type: name, struct code, and the field that holds values which are not raw bytes.
ELEMENT_TYPES = {
    1: ("float32", "f", "float_data"),
    2: ("uint8", "B", "int32_data"),
    3: ("int8", "b", "int32_data"),
    4: ("uint16", "H", "int32_data"),
    5: ("int16", "h", "int32_data"),
    6: ("int32", "i", "int32_data"),
    7: ("int64", "q", "int64_data"),
    8: ("string", "", ""),
    9: ("bool", "?", "int32_data"),
    10: ("float16", "e", "int32_data"),
    11: ("float64", "d", "double_data"),
    12: ("uint32", "I", "uint64_data"),
    13: ("uint64", "Q", "uint64_data"),
    16: ("bfloat16", "", ""),
}


def dtype_name(element_type: int) -> str | None:
    if element_type in ELEMENT_TYPES:
        return ELEMENT_TYPES[element_type][0]
    return f"onnx-type-{element_type}" if element_type else None


def check_dims(name: str, dims: tuple[int | None, ...]) -> None:
    known = [dim for dim in dims if dim is not None]
    if len(dims) > MAX_RANK:
        raise ModelError(f"tensor {name!r} has an absurd rank, {len(dims)}")
    if any(dim < 0 for dim in known):
        raise ModelError(f"tensor {name!r} has a negative dimension: {list(dims)}")
    if any(dim > MAX_DIM for dim in known) or prod(known) > MAX_DIM * 16:
        raise ModelError(f"tensor {name!r} has absurd dimensions: {list(dims)}")


def stored_tensor(name: str, proto: TensorProto, folder: Path | None) -> Tensor:
    shape = tuple(proto.dims)
    check_dims(name, shape)
    dtype = dtype_name(proto.data_type)
    if dtype is None:
        raise ModelError(f"tensor {name!r} has no element type")
    external = None
    if proto.data_location == proto.EXTERNAL:
        external = _external_range(name, proto, folder, prod(shape) * ITEM_BYTES.get(dtype, 0))
    elif proto.HasField("raw_data") and dtype in ITEM_BYTES and len(proto.raw_data) != prod(shape) * ITEM_BYTES[dtype]:
        raise ModelError(f"the data of tensor {name!r} does not fit its shape {list(shape)}")
    load = cache(partial(_decode, name, proto, external))
    return Tensor(name, dtype, shape, shape, constant=True, load=load)


def lacks_data(proto: TensorProto) -> bool:
    """Whether it holds other than one value for each element. Raw and external data are checked as they are read."""
    if proto.data_location == proto.EXTERNAL or proto.HasField("raw_data") or proto.data_type not in ELEMENT_TYPES:
        return False
    typed = (proto.float_data, proto.int32_data, proto.int64_data, proto.double_data, proto.uint64_data)
    return sum(len(field) for field in typed) + len(proto.string_data) != prod(proto.dims)


def _external_range(name: str, proto: TensorProto, folder: Path | None, length: int) -> tuple[Path | None, int, int]:
    entries = {entry.key: entry.value for entry in proto.external_data}
    location, offset = entries.get("location", ""), entries.get("offset", "0")
    if not isinstance(location, str) or not location or "\0" in location or not offset.isdecimal():
        raise ModelError(f"tensor {name!r} has malformed external data")
    if folder is None:
        return None, 0, length
    try:
        path = (folder / location).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise ModelError(f"the external data of tensor {name!r} points outside the model's folder: {location!r}")
        if not path.is_file():
            raise ModelError(f"the external data file {location!r} of tensor {name!r} is missing")
        if path.stat().st_size < int(offset) + length:
            raise ModelError(f"the external data file {location!r} is too short for tensor {name!r}")
    except (OSError, RuntimeError, ValueError) as error:
        raise ModelError(f"cannot reach the external data of tensor {name!r}: {error}") from None
    return path, int(offset), length


def _decode(name: str, proto: TensorProto, external: tuple[Path | None, int, int] | None) -> Values | None:
    _, code, typed_field = ELEMENT_TYPES.get(proto.data_type, ("", "", ""))
    count = prod(proto.dims)
    if not code or (external and external[0] is None):
        return None
    raw = proto.raw_data
    if external and external[0]:
        try:
            with external[0].open("rb") as file:
                file.seek(external[1])
                raw = file.read(external[2])
        except OSError as error:
            raise ModelError(f"cannot read the external data of tensor {name!r}: {error.strerror}") from None
    if not raw and count:
        if len(values := tuple(getattr(proto, typed_field))) == count:
            if code == "e":  # stored as its bits
                return struct.unpack(f"<{count}e", struct.pack(f"<{count}H", *(bits & 0xFFFF for bits in values)))
            return values
    elif len(raw) == count * struct.calcsize(f"<{code}"):
        # Single bytes need no unpacking, which keeps large int8 weights at their own size.
        return memoryview(raw).cast("b") if code == "b" and raw else struct.unpack(f"<{count}{code}", raw)
    raise ModelError(f"the data of tensor {name!r} does not fit its shape {list(proto.dims)}")
