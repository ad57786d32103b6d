"""A triage for the terminal and as Markdown."""

from collections.abc import Iterator

from click import style

from lnnkb.render.escape import markdown, plain
from lnnkb.render.summary import some
from lnnkb.render.text import labelled
from lnnkb.triage.causes import Diagnostic, Triage

_HEADLINES = {
    "ok": ("ok: the log shows a good run", "green"),
    "failed": ("failed", "red"),
    "unrecognised": ("unrecognised: no record describes this, and it is not a success", "yellow"),
    "no-evidence": ("no evidence of success or of failure", "yellow"),
}


def text(result: Triage) -> str:
    headline, colour = _HEADLINES[result.outcome]
    return "\n".join([style(headline, fg=colour, bold=True), *text_details(result)])


def text_details(result: Triage) -> Iterator[str]:
    yield from (labelled(label, value) for label, value in _facts(result))
    for rank, it in enumerate(result.hypotheses, 1):
        yield f"  {rank}. {style(it.cause, bold=True)}: {plain(it.reason)}"
        yield f"     $ {plain(it.next)}"
    yield from (labelled("note", note) for note in result.notes)


def as_markdown(result: Triage) -> str:
    return "\n".join([f"**{_HEADLINES[result.outcome][0]}**", "", *markdown_details(result)]).rstrip()


def markdown_details(result: Triage) -> Iterator[str]:
    yield from (f"- {label}: {markdown(value)}" for label, value in _facts(result))
    yield from (f"- note: {markdown(note)}" for note in result.notes)
    for rank, it in enumerate(result.hypotheses, 1):
        yield from ("", f"{rank}. **{it.cause}**: {markdown(it.reason)}", "", f"       {plain(it.next)}")
    yield ""


def _facts(result: Triage) -> list[tuple[str, str]]:
    if not (diagnostic := result.diagnostic):
        return []
    first = next(iter(result.hypotheses), None)
    facts = {
        "log": _place(diagnostic),
        "says": diagnostic.text,
        "means": diagnostic.means,
        "node": first.node + f" ({first.op_type})" * bool(first.op_type) if first and first.node else "",
        "affects": some(first.affects) if first else "",
        "rule": ", ".join(diagnostic.rules),
        "check": diagnostic.finding,
        "fix": diagnostic.advice,
    }
    return [(label, value) for label, value in facts.items() if value]


def _place(diagnostic: Diagnostic) -> str:
    line = f", line {diagnostic.line}" if diagnostic.line else ""
    return diagnostic.log + line + (f" ({diagnostic.tool})" if diagnostic.tool else "")
