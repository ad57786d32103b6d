"""What a chip can do, for `limits`: its layers in PyTorch's words, and on request the packer's own figures."""

from collections.abc import Iterator
from typing import Any

from click import style

from lnnkb.engine.target import Target
from lnnkb.queries.answers import ANSWERS, QueryReport, answer_words
from lnnkb.records.models.chip import Chip
from lnnkb.render.columns import labelled_rows
from lnnkb.render.escape import plain
from lnnkb.render.table import Table


def platform_facts(target: Target, layers: list[QueryReport], part: Chip | None = None) -> dict[str, Any]:
    platform, known = target.platform, target.wording.known
    operators: dict[str, list[str]] = {}
    bounds = []
    for name in sorted({record.operator for record in target.matrix.op_types.values()}):
        operator = target.record(name)
        for path in dict.fromkeys(str(claim.path) for claim in operator.claims):
            operators.setdefault(path, []).append(name)
        for condition in operator.conditions["loaded"]:
            if condition.max is not None or (condition.one_of and not condition.use):
                says = target.wording.fill(condition.says)
                bounds.append(
                    {"rule": condition.rule, "says": f"{says} ({condition.where})" if condition.where else says}
                )
    return {
        "platform": platform.platform,
        "chip": f"{platform.platform} ({part.part})" if part else platform.title,
        "toolchain": target.release.version,
        "summary": " ".join(platform.summary.split()),
        "share_mem_bytes": platform.share_mem_bytes,
        "psram_bytes": (part or platform).psram_bytes,
        "precisions": platform.precisions,
        "layers": {
            str(report.layer): {
                "answer": report.answer,
                "says": answer_words(report),
                "limits": [{"of": it.of, "says": it.says, "rule": it.rule} for it in report.limits],
            }
            for report in layers
        },
        "limits": {
            name: {"value": known[f"limits.{name}"], "means": " ".join(limit.means.split())}
            for name, limit in platform.limits.items()
            if f"limits.{name}" in known
        },
        "attribute_limits": bounds,
        "operators": operators,
    }


def render_platform(facts: dict[str, Any], *, verbose: bool) -> str:
    lines = [
        style(plain(f"{facts['chip']} with Thinker {facts['toolchain']}"), bold=True),
        *labelled_rows([("chip", facts["summary"]), ("memory", _memory(facts))]),
    ]
    sections = {"Layers": _by_answer(facts["layers"]), "Windows": _windows(facts["layers"])}
    if verbose or not facts["layers"]:
        sections |= {
            "Single-compute limits": ((name, f"{it['value']}: {it['means']}") for name, it in facts["limits"].items()),
            "Attribute limits": ((it["rule"], it["says"]) for it in facts["attribute_limits"]),
            "Operators": ((path, ", ".join(names)) for path, names in facts["operators"].items()),
        }
    for title, rows in sections.items():
        if shown := list(labelled_rows(rows)):
            lines += ["", style(title, bold=True), *shown]
    return "\n".join(lines)


def render_platforms(chips: list[dict[str, Any]]) -> str:
    """Side by side where they differ."""
    rows = [["shared memory", *(_kibibytes(facts["share_mem_bytes"]) for facts in chips)]]
    rows.append(["PSRAM", *(_kibibytes(facts["psram_bytes"]) for facts in chips)])
    alike: dict[str, list[str]] = {}
    for name in chips[0]["layers"]:
        answers = [facts["layers"][name]["says"] for facts in chips]
        if len(set(answers)) > 1:
            rows.append([name, *answers])
        else:
            alike.setdefault(answers[0], []).append(name)
    lines = Table([f"Thinker {chips[0]['toolchain']}", *(facts["chip"] for facts in chips)], rows).text_lines()
    everywhere = labelled_rows((words, ", ".join(alike[words])) for words in sorted(alike, key=_best_first))
    return "\n".join([*lines, *(["", style("On every chip", bold=True), *everywhere] if alike else [])])


def _memory(facts: dict[str, Any]) -> str:
    return f"{_kibibytes(facts['share_mem_bytes'])} shared, {_kibibytes(facts['psram_bytes'])} PSRAM"


def _kibibytes(size: int) -> str:
    return f"{size} bytes" if size % 1024 else f"{size // 1024} KiB"


def _best_first(words: str) -> int:
    order, exact = list(ANSWERS.values()), words.replace(" --approximate", "")
    return 2 * (order.index(exact) if exact in order else len(order)) + (exact != words)


def _by_answer(layers: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for words in sorted({layer["says"] for layer in layers.values()}, key=_best_first):
        yield words, ", ".join(name for name, layer in layers.items() if layer["says"] == words)


def _windows(layers: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The first limit on each parameter of a kernel, which is its range."""
    for name, layer in layers.items():
        ranges = {limit["of"]: limit["says"] for limit in reversed(layer["limits"])}
        if "kernel_size" in ranges:
            shown = [of for of in ("kernel_size", "stride", "padding", "dilation") if of in ranges]
            yield name, "; ".join(f"{of} {ranges[of]}" for of in shown)
