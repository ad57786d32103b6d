"""What a program can see of lnnkb. surface.json is this script's output at the released commit."""

import dataclasses
import inspect
import json
import sys
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import lnnkb
import lnnkb.inspection

DATA = Path(__file__).parents[1] / "data"
STEM, PLAIN = str(DATA / "resnet_stem7.arcs.onnx"), str(DATA / "layer_conv2d.arcs.onnx")
ON = ("--toolchain", "3.0.4")
KEYED_BY_DATA = ("observed", "share_mem_parts", "psram_parts", "limits")


def rule_ids(matrix):
    owners = [*matrix.operators.values(), *matrix.exports]
    return sorted({rule.rule for owner in owners for rule in (*getattr(owner, "claims", ()), *owner.conditions)})


def definitions(matrix):
    """The names that a user's own rules may read."""
    names = [f"{name}: {own}" for name, record in matrix.operators.items() for own in (*record.let, *record.attributes)]
    names += [f"{name}: limits.{limit}" for name, record in matrix.platforms.items() for limit in record.limits]
    return sorted(names)


def flags(command=lnnkb.inspection.cli, name="lnnkb"):
    found = [name]
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", ())
        options = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else []
        found += [f"{name} {option} {choice}".strip() for option in options for choice in ("", *choices)]
    for part in command.list_commands(click.Context(command)) if isinstance(command, click.Group) else ():
        found += flags(command.get_command(click.Context(command), part), f"{name} {part}")
    return found


def python_names():
    found = []
    for module in (lnnkb, lnnkb.inspection):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found += [path, *_parameters(path, value)]
            if inspect.isclass(value) and not issubclass(value, Exception):
                members = [member for member in vars(value) if not member.startswith("_")]
                fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
                found += [f"{path}.{member}" for member in (*members, *fields)]
                found += [line for it in members for line in _parameters(f"{path}.{it}", getattr(value, it))]
    return sorted(set(found))


def _parameters(path, value):
    if not (inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception))):
        return
    for position, (name, parameter) in enumerate(inspect.signature(value).parameters.items()):
        yield f"{path}({name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path}({name} at {position})"
        if parameter.default is not parameter.empty:
            yield f"{path}({name} may be left out)"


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
        outputs = {
            name: CliRunner().invoke(lnnkb.inspection.cli, [*call, "--format", "json"]) for name, call in calls.items()
        }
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
    "definitions": lambda: definitions(lnnkb.Matrix()),
    "flags": flags,
    "Python names": python_names,
    "JSON fields": json_fields,
}

if __name__ == "__main__":
    json.dump({name: part() for name, part in PARTS.items()}, sys.stdout, separators=(",", ":"))
