"""What the site's scripts look up: releases, where each name leads, and where each message does.

Names are resolved here, by the functions that `lnnkb query` uses. docs/assets/lookup.js only finds the key.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from generators.catalog import Catalog
from generators.languages import CHINESE, chinese
from generators.markup import address
from generators.messages import ERRORS, REFUSALS, message_anchor, refusals
from generators.pages.comparisons import CHIPS, RELEASES
from lnnkb.inspection import family_names, family_page, layer_named, op_types_named, recorded_names, signatures_of

_LONG_FORMS = {
    "nn": ("torch.nn",),
    "F": ("torch.nn.functional", "nn.functional", "functional"),
    "Tensor": ("torch.Tensor", "x"),
}
_TOPICS = {
    ("Should I upgrade?", RELEASES): "upgrad|downgrad|change ?log|release notes|what.s new|^(changes|releases?)$",
    ("Which chip?", CHIPS): "(which|compare|choose)( a| the)? (chip|platform)| (vs|versus) |^(compare|chips)$",
}
_PLACE_IN_TRACEBACK = re.compile(r" in \w+\.py(:\w+)?")


def script_data(catalog: Catalog, pages: Iterable[str]) -> str:
    matrix, words = catalog.matrix, chinese()["search"]
    names = [*recorded_names(matrix), *(name for record in catalog.operators for name in record.origin.onnx)]
    parts = [name.partition(".") for name in names]
    exact = [*names, *(f"{long}.{rest}" for start, _, rest in parts for long in _LONG_FORMS.get(start, ()) if rest)]
    loose = [*(name.rpartition(".")[2].lower().replace("_", "") for name in names), *map(str.lower, names)]
    places = {name: place for name in (*loose, *exact) if (place := _place(catalog, name))}
    listed = list(dict.fromkeys(places.values()))
    series = (name for record in matrix.platforms.values() for name in (record.platform, *record.chips))
    data = {
        "releases": catalog.releases,
        "release": catalog.release,
        "platforms": catalog.running,
        "chips": [name.lower() for name in (*series, *matrix.parts)],
        "places": listed,
        "names": {name: listed.index(place) for name, place in places.items()},
        "words": words["layers"],
        "topics": [[title, address(file), f"{it}|{words['topics'][title]}"] for (title, file), it in _TOPICS.items()],
        "families": [
            [
                family.title,
                family_page(family),
                ["".join(filter(str.isalnum, it.lower())) for it in family_names(family)],
            ]
            for family in matrix.families
        ],
        "messages": _messages(catalog),
        "translated": [
            address(name.removeprefix(CHINESE)) for name in pages if name.startswith(CHINESE) and name.endswith(".md")
        ],
        "chinese": chinese()["scripts"],
    }
    return f"const LNNKB = {json.dumps(data, ensure_ascii=False, separators=(',', ':'))};\n"


def _messages(catalog: Catalog) -> list[dict[str, Any]]:
    """In the order in which `lnnkb triage` tries them. Those that one line cannot decide have no pattern."""
    in_chinese = catalog.speaking("zh").translated
    signatures = [
        {
            "text": _PLACE_IN_TRACEBACK.sub("", signature.example),
            "means": {"en": signature.means, "zh": in_chinese(signature.means)},
            "address": address(f"{ERRORS}#{signature.id}"),
            "pattern": None if signature.vague or signature.needs_rule else _for_javascript(signature.pattern),
            "broad": signature.broad,
        }
        for signature in signatures_of(catalog.matrix)
    ]
    return signatures + [
        {"text": message, "rules": rules[:4], "address": address(f"{REFUSALS}#{message_anchor(message)}")}
        for found in refusals(catalog).values()
        for message, rules in found.items()
    ]


def _for_javascript(pattern: str) -> tuple[str, str]:
    """With its flags. JavaScript spells groups and the start of the text otherwise, and has no flag for a part."""
    source = re.sub(r"\(\?(P<\w+>|i:)", "(?:", pattern.removeprefix("(?i)")).replace(r"\A", "^")
    return source, "i" * ("(?i" in pattern)


def _place(catalog: Catalog, name: str) -> tuple[str, str] | None:
    """A page's title and address."""
    if (spelling := layer_named(catalog.matrix, name)) and spelling.listed:
        return catalog.first_spelling(spelling.name), address(catalog.layer_file(spelling.name))
    for op_type in op_types_named(catalog.matrix, name):
        operator = catalog.matrix.op_types[op_type].operator
        return operator, address(catalog.operator_file(operator))
    return None
