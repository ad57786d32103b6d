"""One page to hand to a colleague. It has no script, and loads nothing."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from lnnkb.costs.profile import Layer, Peak, Profile
from lnnkb.engine.report import Finding, MemoryUse, Report, grouped
from lnnkb.project.batch import Batch
from lnnkb.render.chips import chip_tables
from lnnkb.render.closing import closing_line
from lnnkb.render.elements import Content, element, translate, with_code
from lnnkb.render.layer_names import layer_names, renamed
from lnnkb.render.memory_chart import KINDS, memory_chart
from lnnkb.render.profile import SCALE_RULE, layer_table, port_table
from lnnkb.render.summary import SIMULATED, basis, finding_details, headline
from lnnkb.render.table import Table, number
from lnnkb.render.translation import translator
from lnnkb.version import __version__

_VERDICTS = ("supported", "blocked", "unknown")
_LONG_CELL = 32
_COLUMNS_OF_NAMES = ("Layer", "Operator", "Name", "Buffer", "Sized by", "Rule")
_TRANSLATED = "The translation is a model's. What it lacks is shown in English."


def render(batch: Batch, options: Sequence[str] | None = None, language: str = "en") -> str:
    """With the `options` under which the reports were made, each names the command to run next."""
    models = list(dict.fromkeys(report.model for report in batch.reports))
    title = models[0] if len(models) == 1 else f"{len(models)} models"
    sections = [element("section", *_overview(batch, title))] if len(batch.reports) > 1 else []
    for index, (report, profile) in enumerate(zip(batch.reports, batch.profiles, strict=True), 1):
        closing = "" if options is None else closing_line([report], options)
        sections.append(element("section", *_report(report, profile, closing), id=f"report-{index}"))
    return document(title, sections, language)


def document(title: str, sections: list[Element], language: str = "en") -> str:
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
    footer = element("footer", f"Written by lnnkb {__version__}.", f" {_TRANSLATED}" * (language != "en"))
    body = element("body", element("main", *sections), footer)
    if language != "en":
        translate(body, translator(language))
    # In ASCII, the page survives a shell that redirects it in another encoding.
    page: bytes = tostring(element("html", head, body, lang=language), "us-ascii", method="html")
    return f"<!DOCTYPE html>\n{page.decode()}"


def _overview(batch: Batch, title: str) -> Iterator[Content]:
    yield element("h1", title)
    for model, table, notes in chip_tables(batch.chips):
        yield from (element("h2", "Chips" if model == title else f"Chips for {model}"), _table(table))
        yield element("p", *with_code(" ".join(notes)), class_="aside")
    yield element("h2", "Reports")
    links = (
        element(
            "li",
            element("a", it.model, href=f"#report-{index}", translate="no"),
            ": ",
            element("span", headline(it), class_=it.verdict),
        )
        for index, it in enumerate(batch.reports, 1)
    )
    yield element("ul", *links)


def _report(report: Report, profile: Profile | None, closing: str) -> Iterator[Content]:
    yield element("h1", report.model, translate="no")
    yield element("p", headline(report), class_=f"verdict {report.verdict}")
    if profile is None:
        return
    names = layer_names(report, profile)
    profile = renamed(profile, names)
    yield element("p", *with_code(basis(report)), class_="aside")
    yield _next(closing) if closing else None
    yield _figures({stage: element("span", outcome, class_=outcome) for stage, outcome in report.stages.items()})
    totals = profile.totals
    sizes = {"Parameters": totals.parameter_bytes, "Shared memory": totals.share_mem_bytes, "PSRAM": totals.psram_bytes}
    yield _figures({"MACs": number(totals.macs), **{f"{name}, bytes": number(size) for name, size in sizes.items()}})
    yield element("h2", "Findings") if report.findings else None
    yield from (_finding(group, report, names) for group in grouped(report.findings))
    if report.depends_on:
        rows = [(condition.rule, condition.stage, condition.limit) for condition in report.depends_on]
        yield element("details", element("summary", "Still open"), _table(Table(("Rule", "Stage", "Condition"), rows)))
    yield from _memory(profile.peak, report.memory, profile.layers)
    if profile.inputs or profile.outputs:
        yield element("h2", "Inputs and outputs of the package")
        yield from (_table(port_table(profile.inputs, profile.outputs)), element("p", SCALE_RULE, class_="aside"))
    yield from (element("h2", "Time"), element("p", profile.time.detail)) if profile.time else ()
    yield from (element("h2", "Layers"), _table(layer_table(profile), profile.peak.layer if profile.peak else None))
    notes = [*report.missing, *report.notes, *profile.notes, *[SIMULATED] * (report.stages["run"] == "pass")]
    if notes:
        yield from (
            element("h2", "Notes"),
            element("ul", *(element("li", *with_code(note)) for note in dict.fromkeys(notes))),
        )


def _next(closing: str) -> Element:
    words, start, command = closing.replace("steps above", "steps below").partition(": lnnkb ")
    shown = element("pre", f"lnnkb {command}", translate="no") if start else None
    return element("div", element("p", *with_code(words)), shown, class_="next")


def _figures(values: Mapping[str, Content]) -> Element:
    cells = (element("div", element("dt", name), element("dd", value)) for name, value in values.items())
    return element("dl", *cells, class_="figures")


def _finding(group: list[Finding], report: Report, names: Mapping[str, str]) -> Element:
    first = group[0]
    place = f"{names[first.node]} ({first.op_type})" if first.node else "whole graph"
    # The site, which alone knows its address, makes a link of the rule.
    rule = element("b", first.rule, translate="no", **({"data_page": first.docs[0]} if first.docs else {}))
    where: list[Content] = [element("span", first.stage), " · "]
    where += [element("span", place, translate="no" if first.node else "yes")]
    where += [" ", element("span", f"behind module {first.behind}")] * bool(first.behind)
    title = element("h3", element("b", first.severity), " ", rule, " ", *where)
    shown = finding_details(group, before_export=bool(report.linger))
    details = (part for name, text in shown.items() for part in (element("dt", name), element("dd", *with_code(text))))
    message = element("p", *with_code(first.message))
    return element("article", title, message, element("dl", *details), class_=first.severity, data_rule=first.rule)


def _memory(peak: Peak | None, use: MemoryUse | None, layers: list[Layer]) -> Iterator[Content]:
    yield element("h2", "Shared memory")
    if not (peak and use):
        yield element(
            "p", "The model uses none." if use else "There is no memory plan for this model; see the findings."
        )
        return
    yield memory_chart(layers, peak, use)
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
        kept = {"translate": "no"} if name == "td" and heading in _COLUMNS_OF_NAMES else {}
        return element(name, text, **({"class_": kind} if kind else {}), **kept)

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
