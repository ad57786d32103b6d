"""One page to hand to a colleague. It has no script, and loads nothing."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from lnnkb.costs.profile import Profile
from lnnkb.engine.report import Finding, Report, grouped, place
from lnnkb.project.batch import Batch
from lnnkb.render.chips import chip_tables
from lnnkb.render.elements import Content, element
from lnnkb.render.memory_chart import KINDS, memory_chart
from lnnkb.render.profile import SCALE_RULE, layer_table, port_table
from lnnkb.render.summary import SIMULATED, basis, finding_details, headline
from lnnkb.render.table import Table, number
from lnnkb.version import __version__

_VERDICTS = ("supported", "blocked", "unknown")
_LONG_CELL = 32


def render(batch: Batch) -> str:
    models = list(dict.fromkeys(report.model for report in batch.reports))
    title = models[0] if len(models) == 1 else f"{len(models)} models"
    sections = [element("section", *_overview(batch, title))] if len(batch.reports) > 1 else []
    for index, (report, profile) in enumerate(zip(batch.reports, batch.profiles, strict=True), 1):
        sections.append(element("section", *_report(report, profile), id=f"report-{index}"))
    return document(title, sections)


def document(title: str, sections: list[Element]) -> str:
    styles = element("style")
    styles.text = Path(__file__).with_name("report.css").read_text("utf-8")
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        element("title", f"{title} · lnnkb"),
        styles,
    )
    body = element("body", element("main", *sections), element("footer", f"Written by lnnkb {__version__}."))
    # In ASCII, the page survives a shell that redirects it in another encoding.
    page: bytes = tostring(element("html", head, body, lang="en"), "us-ascii", method="html")
    return f"<!DOCTYPE html>\n{page.decode()}"


def _overview(batch: Batch, title: str) -> Iterator[Content]:
    yield element("h1", title)
    for model, table, notes in chip_tables(batch.chips):
        yield from (element("h2", "Chips" if model == title else f"Chips for {model}"), _table(table))
        yield element("p", *_with_code(" ".join(notes)), class_="aside")
    yield element("h2", "Reports")
    links = (
        element(
            "li",
            element("a", it.model, href=f"#report-{index}"),
            ": ",
            element("span", headline(it), class_=it.verdict),
        )
        for index, it in enumerate(batch.reports, 1)
    )
    yield element("ul", *links)


def _report(report: Report, profile: Profile | None) -> Iterator[Content]:
    yield element("h1", report.model)
    yield element("p", headline(report), class_=f"verdict {report.verdict}")
    if profile is None:
        return
    yield element("p", *_with_code(basis(report)), class_="aside")
    yield _figures({stage: element("span", outcome, class_=outcome) for stage, outcome in report.stages.items()})
    totals = profile.totals
    sizes = {"Parameters": totals.parameter_bytes, "Shared memory": totals.share_mem_bytes, "PSRAM": totals.psram_bytes}
    yield _figures({"MACs": number(totals.macs), **{f"{name}, bytes": number(size) for name, size in sizes.items()}})
    yield element("h2", "Findings")
    yield from [_finding(group, report) for group in grouped(report.findings)] or [element("p", "None.")]
    if report.depends_on:
        rows = [(condition.rule, condition.stage, condition.limit) for condition in report.depends_on]
        yield element("details", element("summary", "Still open"), _table(Table(("Rule", "Stage", "Condition"), rows)))
    yield from _memory(profile)
    yield from (element("h2", "Inputs and outputs of the package"), _table(port_table(profile.inputs, profile.outputs)))
    yield element("p", SCALE_RULE, class_="aside")
    yield from (element("h2", "Time"), element("p", profile.time.detail)) if profile.time else ()
    yield from (element("h2", "Layers"), _table(layer_table(profile), profile.peak.layer if profile.peak else None))
    notes = [*report.missing, *report.notes, *profile.notes, *[SIMULATED] * (report.stages["run"] == "pass")]
    if notes:
        yield from (
            element("h2", "Notes"),
            element("ul", *(element("li", *_with_code(note)) for note in dict.fromkeys(notes))),
        )


def _with_code(text: str) -> list[Content]:
    """What stands between backticks is set as code."""
    parts = text.split("`")
    return (
        [element("code", part) if index % 2 else part for index, part in enumerate(parts)] if len(parts) % 2 else [text]
    )


def _figures(values: Mapping[str, Content]) -> Element:
    cells = (element("div", element("dt", name), element("dd", value)) for name, value in values.items())
    return element("dl", *cells, class_="figures")


def _finding(group: list[Finding], report: Report) -> Element:
    first = group[0]
    title = element("h3", f"{first.severity} {first.rule} ", element("span", f"{first.stage} · {place(first)}"))
    shown = finding_details(group, before_export=bool(report.linger))
    details = (part for name, text in shown.items() for part in (element("dt", name), element("dd", *_with_code(text))))
    return element("article", title, element("p", first.message), element("dl", *details), class_=first.severity)


def _memory(profile: Profile) -> Iterator[Content]:
    peak, use = profile.peak, profile.memory
    yield element("h2", "Shared memory")
    if not (peak and use):
        yield element(
            "p", "The model uses none." if use else "There is no memory plan for this model; see the findings."
        )
        return
    yield memory_chart(profile.layers, peak, use)
    slack = " It reserves more than the peak, since the packer reuses a block only whole." * (
        use.share_mem_bytes > peak.bytes
    )
    yield element(
        "p",
        f"The plan takes {number(use.share_mem_bytes)} of {number(use.share_mem_capacity)} bytes.{slack} ",
        f"The peak is {number(peak.bytes)} bytes, at {peak.layer}. Its largest buffers:",
    )
    rows = [(it.name, KINDS[it.kind], number(it.bytes), it.node or "an input") for it in peak.buffers]
    yield _table(Table(("Buffer", "Kind", "Bytes", "Sized by"), rows, ("Bytes",)))


def _table(table: Table, marked: str | None = None) -> Element:
    def cell(name: str, text: str, heading: str) -> Element:
        kind = (
            "number" if heading in table.numeric else text if text in _VERDICTS else "long" * (len(text) > _LONG_CELL)
        )
        return element(name, text, **({"class_": kind} if kind else {}))

    rows = (
        element(
            "tr",
            *(cell("td", text, heading) for text, heading in zip(row, table.headings, strict=True)),
            **({"class_": "peak"} if row[0] == marked else {}),
        )
        for row in table.rows
    )
    head = element("thead", element("tr", *(cell("th", heading, heading) for heading in table.headings)))
    return element("div", element("table", head, element("tbody", *rows)), class_="scroll")
