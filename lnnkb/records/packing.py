"""The compiled matrix as bytes. Each part is packed apart, so that a command unpacks only what it uses."""

import io
import pickle
import zlib
from collections.abc import Mapping
from typing import Any

from lnnkb.records.models.base import Record
from lnnkb.records.part import Part

OPERATORS = "Operator"
"""This part lists each operator's other names; the operator itself is the part `Operator/NAME`."""
_MODELS = "lnnkb.records.models."
_PROTOCOL = 5  # a wheel that any Python built is read by every other
_CHECKSUM_BYTES = 4

Parts = dict[str, bytes]


def pack(kinds: Mapping[type[Record], list[Any]]) -> Parts:
    """A part has the name of its records' type."""
    parts: dict[str, Any] = {kind.__name__: records for kind, records in kinds.items()}
    parts |= {f"{OPERATORS}/{record.operator}": record for record in parts[OPERATORS]}
    parts[OPERATORS] = {record.operator: record.names for record in parts[OPERATORS]}
    return {name: pickle.dumps(part, _PROTOCOL) for name, part in parts.items()}


def to_file(key: str, parts: Parts) -> bytes:
    """`key` names the records and the compiler that made it."""
    payload = pickle.dumps((key, parts), _PROTOCOL)
    return zlib.crc32(payload).to_bytes(_CHECKSUM_BYTES, "big") + payload


def from_file(content: bytes) -> tuple[str, Parts]:
    """Raises UnpicklingError if it is damaged."""
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if not payload or zlib.crc32(payload) != int.from_bytes(checksum, "big"):
        raise pickle.UnpicklingError("the compiled matrix is damaged")
    key, parts = unpack(payload)
    return key, parts


class _PlainUnpickler(pickle.Unpickler):
    """Builds data and nothing else, whoever wrote the file."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module.startswith(_MODELS) and name.isidentifier() else None
        if not (isinstance(found, type) and issubclass(found, Part)):
            raise pickle.UnpicklingError(f"{module}.{name} does not belong in a compiled matrix")
        return found


def unpack(payload: bytes) -> Any:
    return _PlainUnpickler(io.BytesIO(payload)).load()
