"""What a packed model makes the runtime ask for."""

from __future__ import annotations

import struct
from dataclasses import dataclass

from lnnkb.engine.tables import Contents, SizeProgram
from lnnkb.errors import ToolchainError

_SHARED_MEMORY = 2


@dataclass(frozen=True)
class PackageMemory:
    shared_tensor_bytes: int
    psram_tensor_bytes: int
    shared_parameter_bytes: int
    """Parameters that the packer placed in shared memory. All others are read where the package lies."""
    contents: Contents


def read_memory(package: bytes) -> PackageMemory:
    try:
        return _memory(package)
    except struct.error:
        raise ToolchainError("the Thinker package is cut short or damaged") from None


def _memory(package: bytes) -> PackageMemory:
    memories_at, tensors_at, operators_at, ports_at, sizes_at, transfers_at = struct.unpack_from(
        "<20xII4xII8xI4xI", package
    )
    stored, memories, first = struct.unpack_from("<HH8xI", package, memories_at)
    blocks = [struct.unpack_from("<IB", package, memories_at + first + 16 * index) for index in range(memories)]
    (tensors,), (transfers,) = (struct.unpack_from("<I", package, at) for at in (tensors_at, transfers_at))
    inputs, outputs, name_bytes = struct.unpack_from("<HH2xH", package, ports_at)
    types, operator_bytes = struct.unpack_from("<2xH8xI", package, operators_at)
    # A static package has no such section. The runtime reads the next one in its place, and so does this.
    graph_at, input_sizes, graph_bytes, sizes = struct.unpack_from("<4xI4xIII", package, sizes_at)
    (scalars,) = struct.unpack_from("<12xI", package, sizes_at + graph_at)
    program = SizeProgram(graph_bytes, scalars, sizes, input_sizes)
    return PackageMemory(
        sum(size for size, memory in blocks[stored:] if memory == _SHARED_MEMORY),
        sum(size for size, memory in blocks[stored:] if memory != _SHARED_MEMORY),
        sum(size for size, memory in blocks[:stored] if memory == _SHARED_MEMORY),
        Contents(memories, tensors, inputs, outputs, name_bytes, types, operator_bytes, transfers, program),
    )
