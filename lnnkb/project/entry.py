"""The entry that keeps a repaired model's options, and adding it to the project file."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.files import real_path, write_atomically
from lnnkb.project.file import PYPROJECT, read_document
from lnnkb.repair.result import Fix


def entry_for(fix: Fix, written: Path, settings: Settings, project_file: Path) -> dict[str, Any]:
    """What `check` needs to come to the verdict that `fix` gave."""
    entry = {
        "path": Path(os.path.relpath(written, project_file.parent)).as_posix(),
        "platform": fix.report.part or fix.report.platform,
        "toolchain": fix.report.toolchain,
        "through": settings.through,
        "tpacker": fix.tpacker_args,
        "states": dict(settings.states),
        "budget": {name: most for name, most in vars(settings.budget).items() if most is not None},
    }
    return {key: value for key, value in entry.items() if value}


def entry_text(entry: Mapping[str, Any], project_file: Path) -> str:
    document = tomlkit.document()
    _models(document, project_file).append(_filled(tomlkit.table(), entry))
    return tomlkit.dumps(document).strip()


def check_entry(entry: Mapping[str, Any], project_file: Path) -> None:
    """A name on the command line or in a folder can hold bytes that a TOML file cannot."""
    for key, value in entry.items():
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise UsageError(f"{project_file} cannot hold the {key} {value!r}, which is not UTF-8; rename it") from None


def write_entry(entry: Mapping[str, Any], project_file: Path) -> None:
    """An entry for the same file and platform is brought up to date. Comments and all other keys stay."""
    document = read_document(project_file) if project_file.exists() else tomlkit.parse("format_version = 1\n")
    models = _models(document, project_file)
    for table in models:
        if table.get("path") == entry["path"] and table.get("platform", entry["platform"]) == entry["platform"]:
            if "tpacker" not in entry:
                table.pop("tpacker", None)
            _filled(table, entry)
            break
    else:
        models.append(_filled(tomlkit.table() if isinstance(models, AoT) else tomlkit.inline_table(), entry))
    try:
        write_atomically(real_path(project_file), tomlkit.dumps(document))
    except OSError as error:
        raise UsageError(f"cannot write {project_file}: {error.strerror}") from None


def _models(document: Any, project_file: Path) -> Any:
    nested = project_file.name == PYPROJECT or "tool" in document
    for key in ("tool", "lnnkb") if nested else ():
        document = document.setdefault(key, tomlkit.table(is_super_table=True))
    return document.setdefault("models", tomlkit.aot())


def _filled(table: Any, entry: Mapping[str, Any]) -> Any:
    for key, value in entry.items():
        if isinstance(value, dict):
            value = _filled(tomlkit.inline_table(), value)
        if table.get(key) != value:
            table[key] = value
    return table
