"""The release of Thinker that a repaired model was made for, kept in its metadata."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from lnnkb.errors import ModelError

if TYPE_CHECKING:
    from onnx import ModelProto

_KEY = "lnnkb.v1.toolchain"
_RELEASE = re.compile(r"[0-9][\w.+!-]{0,60}", re.ASCII)


def stored_release(model: ModelProto) -> str:
    """Empty if the model names none."""
    release = next((str(entry.value) for entry in model.metadata_props if entry.key == _KEY), "")
    if release and not _RELEASE.fullmatch(release):
        raise ModelError(f"the model's metadata {_KEY} holds {release[:60]!r}, which is no release of Thinker")
    return release


def store_release(model: ModelProto, release: str) -> None:
    entry = next((entry for entry in model.metadata_props if entry.key == _KEY), None)
    (entry or model.metadata_props.add(key=_KEY)).value = release
