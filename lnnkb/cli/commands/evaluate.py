from math import isnan
from pathlib import Path

import click

from lnnkb.cli.jobs import only_job, with_planner_of_one
from lnnkb.cli.options import format_option, python_option, simulator_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.engine.report import exit_status
from lnnkb.errors import UsageError
from lnnkb.project.jobs import Planner
from lnnkb.render.escape import plain
from lnnkb.render.progress import status_line

_FILE = click.Path(path_type=Path, readable=False)


@click.command("evaluate")
@click.argument("model", type=_FILE)
@click.option("--data", type=_FILE, metavar="FILE.npz", help="Real values for each input, and optionally `labels`.")
@click.option(
    "--float",
    "float_model",
    type=_FILE,
    metavar="MODEL",
    help="The float ONNX model to compare with, or the export before a repair.",
)
@click.option("--min-accuracy", type=click.FloatRange(0, 1), metavar="FRACTION", help="Budget: fail below this.")
@python_option
@simulator_option
@format_option(("text", "json", "html"))
@with_planner_of_one
def command(
    model: Path,
    data: Path | None,
    float_model: Path | None,
    min_accuracy: float | None,
    python: Path | None,
    simulators: tuple[str, ...],
    output_format: str,
    planner: Planner,
) -> None:
    """Measure an export's accuracy on a test set, on the simulator or, without one, in the reference arithmetic.

    Exit status: 1 if it is below the budget, has lost the float model's function, or does not pack or run.
    """
    from lnnkb.accuracy.evaluation import Request, evaluate_model
    from lnnkb.accuracy.runners import ToolchainRefusal
    from lnnkb.render import evaluation as render

    job = only_job(planner, str(model))
    for entry in reversed(job.entries):
        data = data or entry.data
        min_accuracy = entry.values.get("min_accuracy") if min_accuracy is None else min_accuracy
    if data is None:
        raise UsageError("name the test set with --data FILE.npz, or as `data` in the project file")
    if min_accuracy is not None and isnan(min_accuracy):
        raise UsageError("the least accuracy must be a number from 0 to 1")
    request = Request(model, data, float_model, min_accuracy, python, simulators)
    try:
        with status_line() as progress:
            result = evaluate_model(request, job.settings, progress)
    except ToolchainRefusal as refusal:
        click.echo(f"lnnkb: {plain(str(refusal))}", err=True)
        click.get_current_context().exit(exit_status(["blocked"]))
    if output_format == "json":
        emit_json(result.to_json())
    else:
        emit(render.text(result) if output_format == "text" else render.page(result))
    click.get_current_context().exit(exit_status(["supported" if result.passed else "blocked"]))
