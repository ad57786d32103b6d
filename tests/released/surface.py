"""What the user docs show of lnnkb. surface.json is this script's output for the last release, version 0.1.0."""

import dataclasses
import inspect
import json
import sys
import tempfile
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import lnnkb
from lnnkb.cli.main import cli

DATA = Path(__file__).parents[1] / "data"
STEM, PLAIN = str(DATA / "resnet_stem7.arcs.onnx"), str(DATA / "layer_conv2d.arcs.onnx")
ON = ("--toolchain", "3.0.4")
MADE_BY_USERS = ("Budget", "Matrix", "PackerOptions")
KEYED_BY_DATA = ("observed", "share_mem_parts", "psram_parts", "limits")


def rule_ids(matrix):
    owners = [*matrix.operators.values(), *matrix.exports]
    return sorted({rule.rule for owner in owners for rule in (*getattr(owner, "claims", ()), *owner.conditions)})


def flags(command=cli, name="lnnkb"):
    found = [name]
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", ())
        options = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else []
        found += [f"{name} {option} {choice}".strip() for option in options for choice in ("", *choices)]
    for part in command.list_commands(click.Context(command)) if isinstance(command, click.Group) else ():
        found += flags(command.get_command(click.Context(command), part), f"{name} {part}")
    return found


def python_names(module):
    """As the API reference lists them."""
    found = []
    for name in module.__all__:
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        found.append(path)
        if inspect.isfunction(value) or name in MADE_BY_USERS:
            found += _parameters(path, value)
        if inspect.isclass(value) and not issubclass(value, Exception):
            members = {member: kind for member, kind in vars(value).items() if not member.startswith("_")}
            fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            found += [f"{path}.{member}" for member in (*members, *fields)]
            for member in (member for member, kind in members.items() if inspect.isfunction(kind)):
                found += _parameters(f"{path}.{member}", members[member])
    return sorted(set(found))


def _parameters(path, value):
    parameters = [parameter for parameter in inspect.signature(value).parameters.values() if parameter.name != "self"]
    for position, parameter in enumerate(parameters):
        yield f"{path}({parameter.name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path}({parameter.name} at {position})"
        if parameter.default is not parameter.empty:
            yield f"{path}({parameter.name} may be left out)"


def json_fields():
    with tempfile.TemporaryDirectory() as folder:
        calls = {
            "check": ("check", STEM, PLAIN, *ON),
            "query": ("query", "QConv2d", "-p", "arcs", "--attr", "kernel_shape=7,7", *ON),
            "explain": ("explain", "Conv2dInt/kernel", *ON),
            "limits": ("limits", "-p", "arcs", *ON),
            "fix": ("fix", str(DATA / "dscnn_k3.venus.onnx"), "-o", f"{folder}/fixed.onnx", *ON),
            "triage": ("triage", "--log", str(DATA / "logs/tpacker-clip.log")),
            "diff": ("diff", "3.0.4", "3.0.14", "-p", "arcs"),
        }
        outputs = {name: CliRunner().invoke(cli, [*call, "--format", "json"]) for name, call in calls.items()}
    found = {path for name, result in outputs.items() for path in _paths(json.loads(result.stdout), name)}
    return sorted(found | {f"{name} exits with {result.exit_code}" for name, result in outputs.items()})


def _paths(value, at):
    yield at
    if isinstance(value, list):
        yield from (path for item in value for path in _paths(item, f"{at}[]"))
    elif isinstance(value, dict) and not at.endswith(KEYED_BY_DATA):
        yield from (path for key, item in value.items() for path in _paths(item, f"{at}.{key}"))


PARTS = {
    "rule ids": lambda: rule_ids(lnnkb.Matrix()),
    "flags": flags,
    "Python names": lambda: python_names(lnnkb),
    "Python names for PyTorch": lambda: python_names(pytest.importorskip("lnnkb.torch")),
    "JSON fields": json_fields,
}

if __name__ == "__main__":
    json.dump({name: part() for name, part in PARTS.items()}, sys.stdout, indent=0)
