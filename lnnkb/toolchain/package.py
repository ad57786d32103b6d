"""The inputs and outputs of a packed model. The packer retypes, adds and reorders them, so only the package knows."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import prod

from lnnkb.errors import ToolchainError

_LABEL = b"thinker10"
_KINDS = {"f": "float", "i": "int", "u": "uint"}
_AXIS_NAME_BYTES = 32


@dataclass(frozen=True)
class Port:
    name: str
    dtype: str
    shape: tuple[int, ...]
    """Dynamic axes are at their maximum."""
    exponent: float
    """The packer's record of the scale, as a power of two."""
    dynamic_axes: dict[int, str] = field(default_factory=dict)
    """For an input, the name of each axis that is set at run time."""

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def scale(self) -> float | None:
        """None for real numbers, and for indices, which are 64 bits wide and get an exponent that means nothing."""
        return 2.0**self.exponent if "int" in self.dtype and self.dtype != "int64" else None


@dataclass(frozen=True)
class Interface:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]

    @property
    def dynamic(self) -> bool:
        return any(port.dynamic_axes for port in self.inputs)


def read_interface(package: bytes, names: Iterable[str] = ()) -> Interface:
    """The packer keeps one byte of each character of a name. With the model's `names`, the ports get theirs back."""
    if not package.startswith(_LABEL):
        raise ToolchainError("not a Thinker package: its label is missing")
    try:
        stored = _interface(package)
    except (struct.error, IndexError):
        raise ToolchainError("the Thinker package is cut short or damaged") from None
    whole: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for name in names if not name.isascii()):
        whole.setdefault("".join(chr(ord(letter) % 256) for letter in name).partition("\0")[0], []).append(name)

    def restored(port: Port) -> Port:
        fitting = whole.get(port.name, [port.name])
        return replace(port, name=fitting.pop(0) if fitting[1:] else fitting[0])

    return Interface(tuple(map(restored, stored.inputs)), tuple(map(restored, stored.outputs)))


def _interface(package: bytes) -> Interface:
    tensors_at, ports_at, debug_at, shapes_at = struct.unpack_from("<24xI8xI4xII", package)
    tensor_bytes, first_tensor = struct.unpack_from("<4xI4xI", package, tensors_at)
    inputs, outputs, name_bytes, ids_at, names_at = struct.unpack_from("<HH2xHII", package, ports_at)
    # A static model has an empty shape section.
    axes = _dynamic_axes(package, shapes_at) if shapes_at != debug_at else {}
    ports = []
    for index, tensor in enumerate(struct.unpack_from(f"<{inputs + outputs}I", package, ports_at + ids_at)):
        at = tensors_at + first_tensor + tensor * tensor_bytes
        width, kind, exponent, rank, *dims = struct.unpack_from("<2xBB4xf4x8I", package, at)
        dtype = f"{_KINDS[chr(kind)]}{8 * width or 4}" if chr(kind) in _KINDS else "bool"
        name = _name(package, ports_at + names_at + index * name_bytes, name_bytes)
        ports.append(Port(name, dtype, tuple(dims[:rank]), exponent, axes.get(tensor, {})))
    return Interface(tuple(ports[:inputs]), tuple(ports[inputs:]))


def _dynamic_axes(package: bytes, section: int) -> dict[int, dict[int, str]]:
    axes_at, graph_at, count = struct.unpack_from("<II4xI", package, section)
    symbols, results = struct.unpack_from("<II", package, section + graph_at)
    names_at = section + graph_at + 4 * (4 + symbols + results)
    axes: dict[int, dict[int, str]] = {}
    for index in range(count):
        tensor, axis, symbol = struct.unpack_from("<HBB", package, section + axes_at + 4 * index)
        axes.setdefault(tensor, {})[axis] = _name(package, names_at + symbol * _AXIS_NAME_BYTES, _AXIS_NAME_BYTES)
    return axes


def _name(package: bytes, at: int, length: int) -> str:
    return bytes(struct.unpack_from(f"{length}s", package, at)[0]).partition(b"\0")[0].decode("latin-1")
