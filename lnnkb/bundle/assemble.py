"""A failure, packed up for the toolchain's authors."""

from __future__ import annotations

import json
import platform
import shlex
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lnnkb.bundle.failure import Failure
from lnnkb.bundle.redact import KEPT, without_paths
from lnnkb.bundle.repro import repro_script
from lnnkb.engine.report import FORMAT_VERSION, as_json
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.gate.attempt import LINGER, Attempt, attempt_files
from lnnkb.gate.flow import Gate
from lnnkb.gate.folder import Files, digests
from lnnkb.gate.tools import Tools
from lnnkb.graph.reader import read_graph
from lnnkb.records.terms import Stage
from lnnkb.render import triage as render_triage
from lnnkb.render.escape import markdown
from lnnkb.render.gate import bullets, code, section, table
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.simulator import LIBRARY, RUNNER
from lnnkb.triage.causes import Triage, triage
from lnnkb.triage.locate import Subject
from lnnkb.triage.logs import clean_lines
from lnnkb.version import __version__

MANIFEST = "bundle_manifest.json"
_SEARCH_SECONDS = 120.0
_MODEL = "model.onnx"
_MOST_NODES_LISTED = 30
_CONVENTIONS = (
    "Each .bin file holds one tensor: no header, little-endian, row-major, in the type and order of the table. "
    "An integer is a real value times the scale. inputN.bin is what the simulator was given, actualN.bin what it "
    "wrote, and referenceN.bin what it should have written."
)


@dataclass
class Bundle:
    stage: Stage
    platform: str
    nodes: int
    original_nodes: int
    """Neither count includes Constant nodes."""
    redacted: bool
    versions: dict[str, str]
    commands: list[str]
    triage: Triage
    tensors: list[dict[str, Any]]
    """The package's inputs and outputs, or the model's inputs where there is no package."""
    compared_with: str | None
    notes: list[str] = field(default_factory=list)


def make_bundle(
    path: Path,
    original: Attempt,
    settings: Settings,
    tools: Tools,
    *,
    redact: bool,
    search_seconds: float | None = None,
) -> tuple[Bundle, Files]:
    if not (stage := original.failed_stage):
        waiting = [f"; {name} {step.detail}" for name, step in original.steps.items() if step.status == "not-run"]
        raise UsageError(f"no stage failed, so there is nothing to bundle{''.join(waiting[:1])}")
    seconds = _SEARCH_SECONDS if search_seconds is None else search_seconds
    attempt, notes = _smallest(path, original, settings, tools, redact, seconds)
    settings = replace(settings, platform=attempt.platform, options=attempt.options, input_shapes={})
    if redact:
        for step in attempt.steps.values():
            step.logs = [replace(log, text=without_paths(log.text)) for log in step.logs]
    files = {_MODEL: attempt.model.SerializeToString(), **attempt_files(attempt)}
    assert attempt.packed
    # The user's own file was packed where it lies; the bundle's lies beside the script.
    attempt = replace(attempt, packed=replace(attempt.packed, arguments=("-g", _MODEL, *attempt.packed.arguments[2:])))
    result = _triage(attempt, stage, settings, files[_MODEL])
    bundle = Bundle(
        stage,
        attempt.platform,
        len(read_graph(attempt.model).nodes),
        len(read_graph(original.model).nodes),
        redact,
        _versions(original, tools),
        _commands(attempt),
        result,
        _tensors(attempt),
        attempt.compared_with or None,
        notes,
    )
    files["repro.sh"] = repro_script(attempt, result.diagnostic, tools, with_paths=not redact).encode(errors="replace")
    if attempt.trial:
        files[RUNNER.name] = RUNNER.read_bytes()
    files["problem.md"] = _problem(bundle, attempt).encode()
    manifest = {"format_version": FORMAT_VERSION, **as_json(bundle), "files": digests(files)}
    return bundle, {**files, MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()}


def add_bundle(gate: Gate, attempt: Attempt, settings: Settings, tools: Tools, *, redact: bool) -> Files:
    """The bundle's files within a gate's folder. If none can be made, the gate's own result still stands."""
    try:
        files = make_bundle(Path(gate.model), attempt, settings, tools, redact=redact)[1]
    except UsageError as error:
        gate.notes.append(f"No bundle: {error}.")
        return {}
    gate.next_actions = [it for it in gate.next_actions if "lnnkb bundle" not in it]
    gate.next_actions.append("Read bundle/problem.md, then send the folder bundle to the toolchain's authors.")
    return {f"bundle/{name}": content for name, content in files.items()}


def _smallest(
    path: Path, attempt: Attempt, settings: Settings, tools: Tools, redact: bool, seconds: float
) -> tuple[Attempt, list[str]]:
    assert attempt.failed_stage
    failure, notes = Failure(attempt, settings, tools), []
    if seconds:
        causes = triage(attempt.steps[attempt.failed_stage].logs[-1:], settings, Subject(path, settings)).hypotheses
        original = attempt
        attempt, finished = failure.reduced(path, causes[0].node if causes else None, seconds)
        if not finished:
            notes.append(f"The search for a smaller model was ended after {seconds:g} s; a smaller one may exist.")
        elif attempt is original:
            only_linger = " Parts are compared with lnnkb's reference, not with Linger." * (
                attempt.compared_with == LINGER
            )
            notes.append(f"No smaller part of the model fails in the same way.{only_linger}")
    if redact:
        attempt, kept_scalars = failure.redacted(attempt)
        notes.append(f"Weights, inputs, names and paths were replaced, and the failure was seen again. {KEPT}")
        notes += ["Constants of a single value were kept too: the failure needs them."] * kept_scalars
    return attempt, notes


def _triage(attempt: Attempt, stage: Stage, settings: Settings, model: bytes) -> Triage:
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as folder:
        (path := Path(folder, _MODEL)).write_bytes(model)
        return triage(attempt.steps[stage].logs[-1:], settings, Subject(path, settings, _MODEL))


def _versions(attempt: Attempt, tools: Tools) -> dict[str, str]:
    model = attempt.model
    opset = next((str(it.version) for it in model.opset_import if it.domain in ("", "ai.onnx")), "none")
    return {
        "thinker": tools.version or "unknown",
        **tools.packer_libraries(),
        "exporter": f"{model.producer_name!s} {model.producer_version!s}".strip() or "unknown",
        "opset": opset,
        "system": f"{platform.system()} {platform.machine()} {' '.join(platform.libc_ver())}".strip(),
        "lnnkb": __version__,
    }


def _commands(attempt: Attempt) -> list[str]:
    assert attempt.packed
    commands = [shlex.join(["tpacker", *attempt.packed.arguments])]
    if attempt.trial:
        commands.append(shlex.join(["python3", RUNNER.name, LIBRARY, "model.pkg", *attempt.trial.run.setup]))
    return commands


def _tensors(attempt: Attempt) -> list[dict[str, Any]]:
    keys = ("role", "name", "dtype", "shape", "scale")
    rows: list[tuple[Any, ...]] = []
    if attempt.trial and attempt.packed and attempt.packed.package:
        interface, fed = read_interface(attempt.packed.package, attempt.trial.fed), attempt.trial.fed
        for role, ports in (("input", interface.inputs), ("output", interface.outputs)):
            for index, it in enumerate(ports):
                shape = fed[it.name].shape if role == "input" else it.shape
                rows.append(
                    (f"{role} {index}", it.name, it.dtype, list(shape), 2.0**it.exponent if "int" in it.dtype else None)
                )
    else:
        for index, tensor in enumerate(read_graph(attempt.model).inputs):
            dims = [name or size for name, size in zip(tensor.dim_names, tensor.shape or (), strict=True)]
            rows.append((f"input {index}", tensor.name, tensor.dtype, dims, None))
    return [dict(zip(keys, row, strict=True)) for row in rows]


def _problem(bundle: Bundle, attempt: Attempt) -> str:
    step, nodes = attempt.steps[bundle.stage], read_graph(attempt.model).nodes
    what = {"pack": "tpacker fails", "run": "The simulator fails", "numerics": "The simulator computes wrong values"}
    cut = f", cut down from {bundle.original_nodes}" if bundle.nodes < bundle.original_nodes else ""
    lines = [f"# {what[bundle.stage]} on {markdown(bundle.platform)}", ""]
    lines += [f"The model in this folder has {bundle.nodes} nodes{cut}. `sh repro.sh` repeats the failure.", ""]
    lines += section("Earliest diagnostic", list(render_triage.markdown_details(replace(bundle.triage, notes=[]))))
    lines += section("Commands", code(bundle.commands))
    lines += section("End of the log", code([it for it in clean_lines(step.logs[-1].text) if it][-12:] or ["(empty)"]))
    listed = [(it.name, it.op_type, _attributes(it.attributes)) for it in nodes[:_MOST_NODES_LISTED]]
    lines += section(
        "Nodes" if len(listed) == len(nodes) else "First nodes", table(("Name", "Operator", "Attributes"), listed)
    )
    rows = [tuple("" if value is None else str(value) for value in it.values()) for it in bundle.tensors]
    conventions = [_CONVENTIONS, ""] if attempt.trial else []
    lines += section("Inputs and outputs", [*table(("Tensor", "Name", "Type", "Shape", "Scale"), rows), *conventions])
    lines += section("Reference and actual outputs", _differences(attempt))
    lines += section("Environment", table(("Part", "Version"), bundle.versions.items()))
    lines += section("Notes", bullets(bundle.notes))
    return "\n".join(lines)


def _attributes(attributes: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={value}" for key, value in attributes.items() if isinstance(value, int | float | str | tuple)
    )


def _differences(attempt: Attempt) -> list[str]:
    rows: list[tuple[str, ...]] = []
    outputs = (attempt.trial.outputs or {}) if attempt.trial else {}
    for name, reference in attempt.reference.items():
        size = min(reference.size, outputs[name].size)
        wanted, actual = reference.ravel()[:size], outputs[name].ravel()[:size]
        rows += [(name, str(at), str(wanted[at]), str(actual[at])) for at in (wanted != actual).nonzero()[0][:8]]
    heading = f"The first values that differ. The reference is {attempt.compared_with}."
    return [heading, "", *table(("Output", "Flat index", "Reference", "Actual"), rows)] if rows else []
