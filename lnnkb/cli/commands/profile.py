import click

from lnnkb.checking import examine_model
from lnnkb.cli.jobs import with_planner
from lnnkb.cli.options import format_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.costs.budget import RULES
from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.project.acceptance import apply_acceptances
from lnnkb.project.batch import Batch
from lnnkb.project.jobs import Planner


@click.command("profile")
@click.argument("model", type=click.Path(readable=False))
@click.option("--time", "timed", is_flag=True, help="Show the estimated time of each layer.")
@click.option("--python", hidden=True, expose_value=False)
@format_option(("text", "json", "markdown", "html"))
@with_planner
def command(model: str, timed: bool, output_format: str, planner: Planner) -> None:
    """Count a model's MACs, bytes and time layer by layer, and show the inputs and outputs of its package.

    The exit status is 1 over a budget, 3 if a budget cannot be judged, and else 0, whatever the verdict.
    """
    from lnnkb.render import html
    from lnnkb.render import profile as render_profile

    jobs, batch = planner.jobs([model]), Batch()
    for job in jobs:
        examination = examine_model(model, job.settings)
        profile = examination.profile()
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
        render = render_profile.as_text if output_format == "text" else render_profile.as_markdown
        emit("\n\n".join(render(profile, timed=timed) for profile in profiles))
    open_items = [
        it for report in batch.reports for it in report.findings if it.rule.startswith(RULES) and not it.accepted
    ]
    click.get_current_context().exit(1 if any(it.violated for it in open_items) else 3 if open_items else 0)
