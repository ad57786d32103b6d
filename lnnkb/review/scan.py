"""Where a user's own Thinker and Linger differ from what the records say of them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lnnkb.engine.facts import NodeFacts
from lnnkb.engine.matching import holds
from lnnkb.engine.target import Target
from lnnkb.graph.model import Node
from lnnkb.installed import LINGER, PACKER
from lnnkb.records.expression.syntax import operands
from lnnkb.records.matrix import Matrix, nearest_version
from lnnkb.review.scan_inventory import Device, LingerInventory, ThinkerInventory, read_linger, read_thinker

FORMAT_VERSION = 1
_UNREGISTERED, _UNLISTED = "unregistered", "unlisted"
"""The shared claims which say that the packer's registry, or a device's list, lacks an operator."""


@dataclass(frozen=True)
class Difference:
    tool: str
    kind: str
    """release, operator, device-list, memory, option, platform or module."""
    subject: str
    found: str
    recorded: str
    platform: str | None = None


@dataclass
class Scan:
    thinker: ThinkerInventory | None = None
    linger: LingerInventory | None = None
    compared_with: dict[str, str] = field(default_factory=dict)
    """The recorded release, for each tool."""
    differences: list[Difference] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """What could not be told from the source, and so was not compared."""
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        content = asdict(self)
        for tool in filter(None, (content["thinker"], content["linger"])):
            tool["folder"] = str(tool["folder"])
        return {"format_version": FORMAT_VERSION, **content}


def scan(matrix: Matrix, packages: Mapping[str, Path], release: str | None = None) -> Scan:
    """`release` names the Thinker records to compare with; by default, those nearest to the copy's own number."""
    result = Scan()
    if PACKER in packages:
        result.thinker = read_thinker(packages[PACKER])
        _compare_thinker(matrix, result.thinker, release, result)
    if LINGER in packages:
        result.linger = read_linger(packages[LINGER])
        _compare_linger(matrix, result.linger, result)
    return result


def _compare_release(tool: str, version: str | None, recorded: list[str], result: Scan) -> None:
    if version is None:
        result.unread.append(f"{tool}'s release number")
    elif version not in recorded:
        result.differences.append(Difference(tool, "release", "release", version, ", ".join(recorded)))


def _compare_thinker(matrix: Matrix, found: ThinkerInventory, asked: str | None, result: Scan) -> None:
    release = matrix.nearest_release(asked or found.version or matrix.default_release)
    result.compared_with["thinker"] = release.version
    _compare_release("Thinker", found.version, list(matrix.releases), result)
    if found.commit and release.commit and found.commit != release.commit:
        result.notes.append(f"The records of Thinker {release.version} are for commit {release.commit[:12]}.")
    parts = {"operator registry": found.operators, "table of aliases": found.aliases, "devices": found.devices}
    result.unread += [f"Thinker's {part}" for part, content in parts.items() if not content]
    if found.operators and found.aliases:
        result.differences += _names(Target(matrix, release.default_platform, release.version), found)
    for name, default in found.option_defaults.items():
        if (recorded := release.option_defaults.get(name, default)) != default:
            result.differences.append(Difference("Thinker", "option", f"--{name}", str(default), str(recorded)))
    for name in sorted({*found.devices, *matrix.platforms} if found.devices else ()):
        if name not in found.devices or name not in matrix.platforms:
            sides = ("a device", "no such platform") if name in found.devices else ("no such device", "a platform")
            result.differences.append(Difference("Thinker", "platform", name, *sides))
            continue
        device = found.devices[name]
        result.unread += [f"{part} of {name}" for part, content in vars(device).items() if content is None]
        result.differences += _device(Target(matrix, name, release.version), device, found.aliases)


def _names(target: Target, found: ThinkerInventory) -> Iterator[Difference]:
    for name in sorted({*found.operators, *found.aliases, *target.matrix.op_types}):
        loads = found.aliases.get(name, name) in found.operators
        if name not in target.matrix.op_types:
            yield Difference("Thinker", "operator", name, "known to the packer" if loads else "an alias", "no record")
        elif loads != _recorded_as_known(target, name) and target.operator(name).record.inputs:
            sides = ("known to the packer", "unknown to it") if loads else ("unknown to the packer", "known to it")
            yield Difference("Thinker", "operator", name, *sides)


def _recorded_as_known(target: Target, name: str) -> bool:
    """Whether the records let a node of this type past the loader, judging by its name alone."""
    operator = target.operator(name)
    facts = NodeFacts(Node("", name, [], []), target)
    guards = [claim.when for claim in operator.claims if claim.id == _UNREGISTERED]
    if any(not guard or (_on_name(guard) and facts.evaluate(guard)) for guard in guards):
        return False
    return all(holds(it, facts) for it in operator.conditions["loaded"] if not it.when and _on_name(it.test))


def _on_name(expression: str) -> bool:
    return {*operands(expression)} == {"op_type"}


def _device(target: Target, device: Device, aliases: Mapping[str, str]) -> Iterator[Difference]:
    platform = target.platform
    for memory, size, recorded in (
        ("shared memory", device.share_mem_bytes, platform.share_mem_bytes),
        ("PSRAM", device.psram_bytes, platform.psram_bytes),
    ):
        if size not in (None, recorded):
            yield Difference("Thinker", "memory", memory, f"{size} bytes", f"{recorded} bytes", platform.platform)
    for name in target.matrix.operators if device.operators else ():
        listed, claims = aliases.get(name, name) in (device.operators or ()), target.record(name).claims
        if listed and any(claim.id == _UNLISTED and not claim.when for claim in claims):
            yield Difference("Thinker", "device-list", name, "listed", "not listed", platform.platform)
        elif not listed and any(claim.path == "end-to-end" for claim in claims):
            yield Difference("Thinker", "device-list", name, "not listed", "it has a kernel", platform.platform)


def _compare_linger(matrix: Matrix, found: LingerInventory, result: Scan) -> None:
    recorded = [release.version for release in matrix.toolchains.linger]
    _compare_release("Linger", found.version, recorded, result)
    if found.version and recorded:
        result.compared_with["linger"] = nearest_version(found.version, recorded)
    if not found.modules:
        result.unread.append("the modules that Linger quantizes")
    known = {name for operator in matrix.operators.values() for name in operator.origin.torch}
    result.differences += [
        Difference("Linger", "module", name, "quantized", "no record") for name in found.modules if name not in known
    ]
    if others := [name for name in found.platforms if name.lower() not in matrix.platforms]:
        result.notes.append(f"Linger also offers {', '.join(others)}, for which there are no records.")
