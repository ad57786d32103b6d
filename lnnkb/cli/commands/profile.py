from pathlib import Path

import click

from lnnkb.checking import examine_model
from lnnkb.cli.jobs import with_planner
from lnnkb.cli.options import format_option, python_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.costs.budget import RULES
from lnnkb.costs.profile import Profile, TimeEstimate
from lnnkb.engine.report import FORMAT_VERSION, Report
from lnnkb.engine.settings import Settings
from lnnkb.project.acceptance import apply_acceptances
from lnnkb.project.batch import Batch
from lnnkb.project.jobs import Planner


@click.command("profile")
@click.argument("model", type=click.Path(readable=False))
@click.option(
    "--time", "timed", is_flag=True, help="Also run the vendor's tprofile, to estimate the cycles of some layers."
)
@python_option
@format_option(("text", "json", "markdown", "html"))
@with_planner
def command(model: str, timed: bool, python: Path | None, output_format: str, planner: Planner) -> None:
    """Count a model's MACs and bytes layer by layer, and show the inputs and outputs that its package will have.

    The exit status is 1 over a budget, 3 if a budget cannot be judged, and else 0, whatever the verdict.
    """
    from lnnkb.render import html
    from lnnkb.render import profile as render_profile

    jobs, batch = planner.jobs([model]), Batch()
    for job in jobs:
        examination = examine_model(model, job.settings)
        profile = examination.profile()
        if timed:
            _add_time(profile, examination.report, job.settings, python)
        batch.reports.append(examination.report)
        batch.profiles.append(profile)
        profile.notes += job.notes
        profile.notes += [f"{it.rule}: {it.message}" for it in examination.report.findings if it.rule.startswith(RULES)]
    apply_acceptances(list(zip(jobs, batch.reports, strict=True)))
    profiles = list(filter(None, batch.profiles))
    if output_format == "json":
        found = [profile.to_json() for profile in profiles]
        emit_json(found[0] if len(found) == 1 else {"format_version": FORMAT_VERSION, "profiles": found})
    elif output_format == "html":
        emit(html.render(batch))
    else:
        emit(
            "\n\n".join(
                map(render_profile.as_text if output_format == "text" else render_profile.as_markdown, profiles)
            )
        )
    open_items = [
        it for report in batch.reports for it in report.findings if it.rule.startswith(RULES) and not it.accepted
    ]
    click.get_current_context().exit(1 if any(it.violated for it in open_items) else 3 if open_items else 0)


def _add_time(profile: Profile, report: Report, settings: Settings, python: Path | None) -> None:
    from lnnkb.gate.flow import with_sizes_as_ranges
    from lnnkb.gate.inputs import load_model
    from lnnkb.gate.timing import add_time
    from lnnkb.gate.tools import open_tools
    from lnnkb.graph.reader import read_graph

    if report.linger:
        profile.time = TimeEstimate(None, "not estimated: tprofile needs Linger's export of this float model")
        return
    with open_tools(settings.matrix, python) as tools:
        path = Path(report.model)
        add_time(profile, load_model(path), with_sizes_as_ranges(read_graph(path), settings), tools)
