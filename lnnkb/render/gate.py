"""A gate's report for the terminal and as Markdown."""

from collections.abc import Iterable, Iterator

from click import style

from lnnkb.gate.flow import Gate
from lnnkb.render import markdown as check_markdown
from lnnkb.render import triage as render_triage
from lnnkb.render.escape import markdown, plain
from lnnkb.render.profile import SCALE_RULE, port_table, text_table
from lnnkb.render.table import Table
from lnnkb.render.text import labelled

_COLOURS = {"supported": "green", "pass": "green", "blocked": "red", "fail": "red"}


def _headline(gate: Gate) -> str:
    reach = f" through {gate.check.through}" if gate.check.through != "numerics" else ""
    return f"{gate.verdict} on {gate.check.platform} with Thinker {gate.check.toolchain}{reach}"


def _rows(gate: Gate) -> list[tuple[str, str, str, str]]:
    return [(stage, it.status.replace("-", " "), it.predicted, it.detail) for stage, it in gate.stages.items()]


def text(gate: Gate, folder: str) -> str:
    lines = [f"{plain(gate.model)}: {style(_headline(gate), fg=_COLOURS.get(gate.verdict, 'yellow'), bold=True)}"]
    for stage, status, predicted, detail in _rows(gate):
        shown = style(status.ljust(12), fg=_COLOURS.get(status, "yellow"))
        lines.append(f"{labelled(stage, '')}{shown} predicted {predicted:<8} {plain(detail)}")
    lines += [labelled("time", gate.profile.detail)] if gate.profile else []
    lines += ["", *text_table(port_table(**gate.interface))] if gate.interface else []
    lines += ["", *render_triage.text_details(gate.triage), ""] if gate.triage else []
    sections = {"blocker": gate.blockers, "differs": gate.contradictions, "next": gate.next_actions, "note": gate.notes}
    lines += [labelled(label, line) for label, section in sections.items() for line in section]
    return "\n".join([*lines, labelled("written", folder)])


def as_markdown(gate: Gate) -> str:
    lines = [f"# Gate: {markdown(gate.model)}", "", f"**{markdown(_headline(gate))}**", ""]
    lines += table(("Stage", "Result", "Predicted", "Detail"), _rows(gate))
    lines += section("Where the run contradicts the matrix", bullets(gate.contradictions))
    lines += section("Blockers", bullets(gate.blockers))
    lines += section("Cause", list(render_triage.markdown_details(gate.triage)) if gate.triage else [])
    lines += section("Next actions", bullets(gate.next_actions))
    ports = [*port_table(**gate.interface).markdown_lines(), SCALE_RULE, ""] if gate.interface else []
    lines += section("Inputs and outputs of the package", ports)
    lines += section("Time", bullets([gate.profile.detail] if gate.profile else []))
    commands = [command for it in gate.stages.values() for command in it.commands]
    lines += section("Commands", ["Each ran in a fresh folder.", "", *code(commands)] if commands else [])
    lines += section("Files", bullets(gate.artifacts))
    lines += section("Notes", bullets([*gate.notes, f"The model's SHA-256 is {gate.sha256}."]))
    return "\n".join([*lines, "# Static check", "", check_markdown.render([gate.check])])


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[str]:
    return Table(headings, list(rows)).markdown_lines()


def section(title: str, body: list[str]) -> Iterator[str]:
    yield from (f"## {title}", "", *body) if body else ()


def bullets(items: list[str]) -> list[str]:
    return [*(f"- {markdown(item)}" for item in items), ""] if items else []


def code(lines: Iterable[str]) -> list[str]:
    """An indented block, which nothing within it can end."""
    return [*(f"    {plain(line)}" for line in lines), ""]
