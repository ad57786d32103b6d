import json
from pathlib import Path

import click

from lnnkb.cli.jobs import with_model_settings
from lnnkb.cli.logs import given_logs, log_options
from lnnkb.cli.options import format_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.cli.runs import check_samples, redact_option, run_options, sample_options
from lnnkb.engine.report import exit_status
from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError

MANIFEST = "gate_manifest.json"


@click.command("gate")
@run_options
@redact_option
@sample_options
@click.option("--auto-bundle", is_flag=True, help="Also write DIR/bundle if the toolchain seems to be the cause.")
@log_options
@format_option(("text", "json", "markdown"))
@with_model_settings
def command(
    model: Path,
    out_dir: Path,
    input_files: tuple[str, ...],
    python: Path | None,
    simulators: tuple[str, ...],
    validator_python: Path | None,
    timeout: int | None,
    redact: bool,
    expected_files: tuple[str, ...],
    calls: int | None,
    auto_bundle: bool,
    log_files: tuple[str, ...],
    tools: tuple[str, ...],
    exit_codes: tuple[int, ...],
    output_format: str,
    settings: Settings,
) -> None:
    """Check a model, then really pack, simulate and compare it. With --log, read existing logs instead.

    Exit status: 0 every stage that counts ran and passed, 1 blocked, 3 a stage could not run.
    """
    from lnnkb.bundle.assemble import add_bundle
    from lnnkb.gate.flow import gate_from_logs, run_gate, settings_for_run
    from lnnkb.gate.folder import OutputFolder
    from lnnkb.gate.inputs import input_file
    from lnnkb.gate.tools import open_tools
    from lnnkb.render import gate as render_gate

    if log_files and (input_files or auto_bundle):
        raise UsageError("--log runs nothing, so it goes with neither --input nor --auto-bundle")
    check_samples(input_files, expected_files, calls)
    if redact and not auto_bundle:
        raise UsageError("--redact applies to the bundle; add --auto-bundle")
    folder = OutputFolder(out_dir, MANIFEST)
    with folder.claimed([model, *map(Path, log_files), *(input_file(it)[1] for it in (*input_files, *expected_files))]):
        if logs := given_logs(log_files, tools, exit_codes):
            gate, files = gate_from_logs(model, settings, logs)
        else:
            with open_tools(settings.matrix, python, simulators, validator_python, timeout) as found:
                settings = settings_for_run(model, settings, found)
                gate, attempt, files = run_gate(model, settings, found, input_files, expected_files, calls)
                if auto_bundle and gate.blames_toolchain and not attempt.is_callers_fault:
                    files |= add_bundle(gate, attempt, settings, found, redact=redact)
        gate.artifacts = sorted(files)
        files["report.md"] = f"{render_gate.as_markdown(gate)}\n".encode()
        files["report.json"] = f"{json.dumps(gate.to_json(), indent=2)}\n".encode()
        folder.publish(files)
    if output_format == "json":
        emit_json(gate.to_json())
    else:
        emit(render_gate.text(gate, str(out_dir)) if output_format == "text" else render_gate.as_markdown(gate))
    click.get_current_context().exit(exit_status([gate.verdict]))
