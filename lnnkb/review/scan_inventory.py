"""What a copy of Thinker's packer, or of Linger, declares. It is read from syntax trees and never imported."""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lnnkb.installed import parse_source, stated_version
from lnnkb.toolchain.sources import checkout_commit

_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Mult: operator.mul,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
}


@dataclass
class Device:
    share_mem_bytes: int | None
    psram_bytes: int | None
    operators: list[str] | None


@dataclass
class ThinkerInventory:
    """A part is empty, or None, where the source does not declare it in a form that is understood."""

    folder: Path
    version: str | None
    commit: str | None
    operators: list[str] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    devices: dict[str, Device] = field(default_factory=dict)
    option_defaults: dict[str, int] = field(default_factory=dict)


@dataclass
class LingerInventory:
    folder: Path
    version: str | None
    commit: str | None
    platforms: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    """The torch.nn modules that it quantizes."""


def read_thinker(package: Path) -> ThinkerInventory:
    found = ThinkerInventory(package, stated_version(package), checkout_commit(package))
    for path, tree in _imported_modules(package):
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                for arguments in _decorations(node, "register_op"):
                    name = _literal(arguments[0]) if arguments else node.name
                    found.operators += [name] if isinstance(name, str) else []
            elif isinstance(node, ast.FunctionDef) and node.name == "_convert_op_type":
                tables = (_table(it) for it in ast.walk(node) if isinstance(it, ast.Dict))
                found.aliases |= {name: it for table in tables for name, it in table.items() if isinstance(it, str)}
            elif isinstance(node, ast.Dict) and path.parent.name == "devices" and "sram_size" in _table(node):
                found.devices[path.stem.lower()] = _device(_table(node))
            elif isinstance(node, ast.Call) and _name(node.func) == "add_argument":
                flags = [flag for flag in map(_literal, node.args) if isinstance(flag, str) and flag.startswith("--")]
                default = next((_literal(it.value) for it in node.keywords if it.arg == "default"), None)
                if flags and type(default) is int:
                    found.option_defaults[flags[0][2:]] = default
    found.operators.sort()
    return found


def read_linger(package: Path) -> LingerInventory:
    found = LingerInventory(package, stated_version(package), checkout_commit(package))
    modules = set()
    for path in sorted(package.rglob("*.py")):
        for node in ast.walk(parse_source(path)):
            if not isinstance(node, ast.ClassDef):
                continue
            if node.name == "PlatForm":
                found.platforms = [_name(it.targets[0]) for it in node.body if isinstance(it, ast.Assign)]
            for arguments in _decorations(node, "register_qmodule"):
                written = [ast.unparse(argument).removeprefix("torch.") for argument in arguments]
                modules |= {name for name in written if name.startswith("nn.")}
    found.modules = sorted(modules)
    return found


def _imported_modules(package: Path) -> Iterator[tuple[Path, ast.Module]]:
    """Those that relative imports reach: a file that nothing imports registers no operator."""
    pending = [package / "__init__.py"]
    seen = set(pending)
    while pending:
        tree = parse_source(path := pending.pop())
        yield path, tree
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(path.relative_to(package).parts):
                base, steps = path.parents[node.level - 1], node.module.split(".") if node.module else []
                stems = [base.joinpath(*steps[:depth]) for depth in range(1, len(steps) + 1)]
                stems += [base.joinpath(*steps, alias.name) for alias in node.names if alias.name != "*"]
                files = {file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")}
                pending += sorted(filter(Path.is_file, files - seen))
                seen |= files


def _device(table: dict[str, Any]) -> Device:
    shared, psram = (size if type(size) is int else None for size in (table["sram_size"], table.get("psram_size")))
    names = table.get("supported_operators")
    return Device(shared, psram, names if isinstance(names, list) and {*map(type, names)} == {str} else None)


def _decorations(node: ast.ClassDef, decorator: str) -> Iterator[list[ast.expr]]:
    """The arguments of each use of the decorator."""
    for use in node.decorator_list:
        function, arguments = (use.func, use.args) if isinstance(use, ast.Call) else (use, [])
        if _name(function) == decorator:
            yield arguments


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _table(node: ast.Dict) -> dict[str, Any]:
    pairs = zip(map(_literal, node.keys), node.values, strict=True)
    return {key: _literal(value) for key, value in pairs if isinstance(key, str)}


def _literal(node: ast.expr | None) -> Any:
    """A constant, a list of them, or arithmetic such as `384 * 1024`; else None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return [_literal(item) for item in node.elts]
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        left, right = _literal(node.left), _literal(node.right)
        return _ARITHMETIC[type(node.op)](left, right) if type(left) is type(right) is int else None
    return None
