"""The site for other tools: the resolved matrix as JSON, and llms.txt."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from generators.catalog import Catalog
from generators.markup import address
from generators.navigation import Entry, listed
from lnnkb import __version__
from lnnkb.inspection import docs_for

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Rule

FORMAT_VERSION = 1
_RULE_FIELDS = ("rule", "stage", "path", "when", "where", "test", "violation", "produces", "alternative", "refusal")
_SENTENCES = ("says", "pattern", "effect", "advice")


def matrix_json(catalog: Catalog) -> str:
    matrix = catalog.matrix
    content = {
        "format_version": FORMAT_VERSION,
        "lnnkb": __version__,
        "default_toolchain": catalog.release,
        "toolchains": {"thinker": matrix.toolchains.thinker, "linger": matrix.toolchains.linger},
        "platforms": {name: _platform(catalog, name) for name in catalog.platforms},
        "parts": matrix.parts,
        "sightings": matrix.sightings,
        "operators": {
            name: {
                **{key: getattr(it, key) for key in ("summary", "names", "origin", "inputs", "let")},
                "claims": list(_rules(catalog, it.claims)),
                "conditions": list(_rules(catalog, it.conditions)),
            }
            for name, it in matrix.operators.items()
        },
    }
    return json.dumps(content, default=vars, separators=(",", ":")) + "\n"


def _platform(catalog: Catalog, name: str) -> dict[str, Any]:
    record = catalog.matrix.platforms[name]
    known = {release: catalog.target(name, release).wording.known for release in catalog.matrix.releases}
    return {
        **{
            key: getattr(record, key) for key in ("summary", "spelling", "share_mem_bytes", "psram_bytes", "precisions")
        },
        "has_runtime": not record.without_runtime,
        "limits": {
            release: {limit: values[f"limits.{limit}"] for limit in record.limits if f"limits.{limit}" in values}
            for release, values in known.items()
        },
    }


def _rules(catalog: Catalog, rules: Sequence[Rule]) -> Iterator[dict[str, Any]]:
    """One entry for each wording, with its evidence level under `RELEASE/PLATFORM` wherever it applies."""
    for rule in rules:
        evidence: dict[tuple[str, ...], dict[str, str]] = {}
        for target in catalog.targets(rule):
            sentences = tuple(target.wording.fill(getattr(rule, key, "")) for key in _SENTENCES)
            evidence.setdefault(sentences, {})[target.key] = target.level(rule)
        for sentences, levels in evidence.items():
            entry = {key: getattr(rule, key, "") for key in _RULE_FIELDS} | dict(
                zip(_SENTENCES, sentences, strict=True)
            )
            entry |= {"evidence": levels, "docs": docs_for(catalog.matrix, rule.rule)}
            yield {key: value for key, value in entry.items() if value}


def llms_text(catalog: Catalog, nav: list[Entry], texts: Mapping[str, str]) -> str:
    lines = [
        "# lnnkb",
        "",
        "> Whether an ONNX node is supported by LISTENAI's LNN toolchain (Linger, Thinker), under which conditions, "
        f"and on what evidence. Platforms: {', '.join(catalog.platforms)}.",
        "",
        "Support is conditional, and similar names never imply it. For a real model run `lnnkb check MODEL --format "
        "json`; for one operator, `lnnkb query NAME -p PLATFORM`. Run results come from a simulator, not a chip.",
        "",
        "## Data",
        "",
        "- [matrix.json](matrix.json): every platform, claim and condition, resolved, with its evidence level",
    ]
    for entry in (entry for entry in nav if isinstance(entry, dict)):
        for title, children in entry.items():
            lines += ["", f"## {title}", ""] if isinstance(children, list) else []
            for name in listed(children) if isinstance(children, list) else ():
                match = re.search(r"^# (.+)", texts[name], re.MULTILINE)
                lines.append(f"- [{html.unescape(match[1]) if match else name}]({address(name)})")
    return "\n".join(lines) + "\n"
