"""All that the firmware's files are written from: a package that passed the gate, its ports, pools and answers."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lnnkb.engine.report import Finding, grouped, place
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTING_RULES
from lnnkb.engine.tables import table_bytes
from lnnkb.errors import UsageError
from lnnkb.evidence.feedback import find_loops
from lnnkb.firmware.answers import Answers, known_answers
from lnnkb.firmware.ports import Ports, name_ports
from lnnkb.gate.attempt import Attempt
from lnnkb.gate.flow import Gate
from lnnkb.graph.reader import read_graph
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.package_memory import read_memory

if TYPE_CHECKING:
    from lnnkb.records.models.chip import Sdk

# With its folder on the include path, NAME.h would hide one of these.
_SYSTEM_HEADERS = ("assert", "features", "limits", "math", "stddef", "stdint", "stdio", "stdlib", "string", "strings")


@dataclass(frozen=True)
class Pools:
    share_mem_bytes: int
    psram_bytes: int
    """On the chip, with the runtime's tables."""
    simulator_psram_bytes: int
    copied_parameter_bytes: int
    """The part of shared memory that init fills from the package."""


@dataclass(frozen=True)
class Handoff:
    name: str
    platform: str
    release: str
    """As the runtime must state it."""
    package: bytes
    options: list[str]
    ports: Ports
    pools: Pools
    answers: Answers
    on_users_sample: bool
    objections: Sequence[str]
    """Why the model is not supported, where the files were forced."""
    sightings: Sequence[Finding]
    sdk: Sdk | None

    @property
    def package_crc(self) -> str:
        return f"{zlib.crc32(self.package):08x}"


def check_name(name: str) -> None:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise UsageError(f"--name {name!r} begins C names: give a letter, then up to 39 letters, digits or _")
    if name.lower() in _SYSTEM_HEADERS:
        raise UsageError(f"--name {name}: {name}.h would hide a header of the C library; choose another name")


def objections(gate: Gate) -> list[str]:
    """Empty if the model is supported: neither the check nor the run blocks it, and one of them proves it.

    A few inputs that pass do not lift a predicted fault, which other inputs may still meet.
    """
    check = gate.check
    if gate.verdict == "blocked":
        return gate.blockers
    if check.verdict == "blocked":
        return [f"{first.rule} at {place(first)}: {first.message}" for first, *_ in grouped(check.errors())]
    if "supported" in (gate.verdict, check.verdict):
        return []
    doubts = [finding for finding in check.findings if finding.severity == "warning"]
    unproven = (f"{stage}: {result.detail}" for stage, result in gate.stages.items() if result.status != "pass")
    return [*(f"{first.rule}: {first.message}" for first, *_ in grouped(doubts)), *check.missing, *unproven]


def hand_off(name: str, gate: Gate, attempt: Attempt, settings: Settings, calls: int | None) -> Handoff:
    assert attempt.packed and attempt.packed.package
    package, graph, matrix = attempt.packed.package, read_graph(attempt.model), settings.matrix
    if settings.options.outputs:
        tensors = {tensor.name: tensor for tensor in graph.tensors()}
        graph.outputs = [tensors[output] for output in settings.options.outputs]
    interface = read_interface(package, (tensor.name for tensor in graph.tensors()))
    loops = find_loops(graph, interface)
    ports = name_ports(graph, interface, loops, settings.options.dynamic_shape)
    return Handoff(
        name,
        attempt.platform,
        settings.asked_release.partition("+")[0],
        package,
        settings.options.arguments(),
        ports,
        _pools(package, settings),
        known_answers(attempt, graph, interface, loops, ports, calls),
        bool(attempt.given),
        objections(gate),
        [first for first, *_ in grouped(gate.check.findings) if first.rule.startswith(SIGHTING_RULES)],
        next((sdk for sdk in matrix.sdks.values() if sdk.platform == attempt.platform), None),
    )


def _pools(package: bytes, settings: Settings) -> Pools:
    if not (tables := settings.matrix.releases[settings.release].tables):
        raise UsageError(f"the record of Thinker {settings.release} has no `tables`, so the pools cannot be sized")
    memory = read_memory(package)
    on_chip, simulated = (table_bytes(memory.contents, sizes) for sizes in (tables.chip, tables.simulator))
    return Pools(
        memory.shared_tensor_bytes + memory.shared_parameter_bytes,
        memory.psram_tensor_bytes + on_chip,
        memory.psram_tensor_bytes + simulated,
        memory.shared_parameter_bytes,
    )
