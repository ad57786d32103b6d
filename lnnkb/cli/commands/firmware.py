from dataclasses import replace
from pathlib import Path

import click

from lnnkb.cli.jobs import with_model_settings
from lnnkb.cli.options import format_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.cli.runs import check_samples, run_options, sample_options
from lnnkb.engine.report import FORMAT_VERSION, exit_status
from lnnkb.engine.settings import Settings
from lnnkb.errors import ToolchainError, UsageError

MANIFEST = "firmware_manifest.json"


@click.command("firmware")
@click.option("--name", required=True, help="Names the files, and begins each name in the C, as in kws_init.")
@run_options
@sample_options
@click.option("--force", is_flag=True, help="Write the files even if the model is not supported, as long as it packs.")
@format_option(("text", "json", "markdown"))
@with_model_settings
def command(
    name: str,
    model: Path,
    out_dir: Path,
    input_files: tuple[str, ...],
    python: Path | None,
    simulators: tuple[str, ...],
    validator_python: Path | None,
    timeout: int | None,
    expected_files: tuple[str, ...],
    calls: int | None,
    force: bool,
    output_format: str,
    settings: Settings,
) -> None:
    """Take a model through the gate, then write its package, the C that runs it, and a self-test for the board.

    Exit status: 0 the files were written, 1 the model is blocked, 3 it is not known to be supported.
    """
    from lnnkb.firmware.handoff import check_name, hand_off, objections
    from lnnkb.gate.flow import run_gate, settings_for_run
    from lnnkb.gate.folder import OutputFolder
    from lnnkb.gate.inputs import input_file
    from lnnkb.gate.tools import open_tools
    from lnnkb.render import firmware as render_firmware

    check_name(name)
    check_samples(input_files, expected_files, calls)
    folder = OutputFolder(out_dir, MANIFEST)
    with folder.claimed([model, *(input_file(value)[1] for value in (*input_files, *expected_files))]):
        with open_tools(settings.matrix, python, simulators, validator_python, timeout) as found:
            if not found.packer:
                raise ToolchainError(f"firmware needs {found.without_packer}")
            settings = settings_for_run(model, replace(settings, through=None), found)  # a board needs every stage
            gate, attempt, _ = run_gate(model, settings, found, input_files, expected_files, calls)
        if gate.check.linger:
            raise UsageError(f"{model} is a float model; quantize it with Linger, and pass the export")
        packs = attempt.steps["pack"].status == "pass"
        if (reasons := objections(gate)) and not (force and packs):
            verdict = "blocked" if "blocked" in (gate.verdict, gate.check.verdict) else gate.verdict
            if output_format == "json":
                emit_json({"format_version": FORMAT_VERSION, "verdict": verdict, "objections": reasons, "files": []})
            else:
                emit(render_firmware.refusal(str(model), verdict, reasons, packs=packs))
            click.get_current_context().exit(exit_status([verdict]))
        handoff = hand_off(name, gate, attempt, settings, calls)
        folder.publish(files := render_firmware.files(handoff))
    if output_format == "json":
        emit_json({**render_firmware.to_json(handoff), "files": sorted(files)})
    elif output_format == "markdown":
        emit(render_firmware.as_markdown(handoff, str(model)))
    else:
        emit(render_firmware.text(handoff, str(model), str(out_dir)))
