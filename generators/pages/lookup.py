"""What the site's scripts look up: releases, where each name leads, and where each message does.

Names are resolved here, by the functions that `lnnkb query` uses. docs/assets/lookup.js only finds the key.
"""

import json
from collections.abc import Iterator

from generators.catalog import Catalog
from generators.messages import ERRORS, REFUSALS, message_anchor, refusals
from lnnkb.inspection import layer_named, op_types_named, recorded_names

_LONG_FORMS = {
    "nn": ("torch.nn",),
    "F": ("torch.nn.functional", "nn.functional", "functional"),
    "Tensor": ("torch.Tensor", "x"),
}


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    matrix = catalog.matrix
    names = [*recorded_names(matrix), *(name for record in catalog.operators for name in record.origin.onnx)]
    parts = [name.partition(".") for name in names]
    exact = [*names, *(f"{long}.{rest}" for start, _, rest in parts for long in _LONG_FORMS.get(start, ()) if rest)]
    loose = [name.rpartition(".")[2].lower().replace("_", "") for name in names]
    places = {name: place for name in (*loose, *exact) if (place := _place(catalog, name))}
    messages = [
        [signature.example, signature.means, _address(f"{ERRORS}#{signature.id}")]
        for record in matrix.diagnostics
        for signature in record.signatures
    ]
    messages += [
        [message, f"One of: {', '.join(rules[:4])}", _address(f"{REFUSALS}#{message_anchor(message)}")]
        for found in refusals(catalog).values()
        for message, rules in found.items()
    ]
    listed = list(dict.fromkeys(places.values()))
    data = {
        "releases": catalog.releases,
        "release": catalog.release,
        "platforms": {name: matrix.platforms[name].title for name in catalog.running},
        "places": listed,
        "names": {name: listed.index(place) for name, place in places.items()},
        "messages": messages,
    }
    yield "assets/data.js", f"const LNNKB = {json.dumps(data, separators=(',', ':'))};\n"


def _place(catalog: Catalog, name: str) -> tuple[str, str] | None:
    """A page's title and address."""
    if spelling := layer_named(catalog.matrix, name):
        return spelling.layer.names[0], _address(catalog.layer_file(spelling.name))
    for op_type in op_types_named(catalog.matrix, name):
        operator = catalog.matrix.op_types[op_type].operator
        return operator, _address(catalog.operator_file(operator))
    return None


def _address(source: str) -> str:
    return source.replace(".md", "/", 1)
