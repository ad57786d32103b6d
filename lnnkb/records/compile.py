"""From the files of a matrix to its compiled form."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lnnkb.records.adaptations import resolve_adaptations
from lnnkb.records.binding import bind_evidence
from lnnkb.records.exports import resolve_exports
from lnnkb.records.freeze import Freezer
from lnnkb.records.identity import Identities
from lnnkb.records.kinds import KINDS, kind_of
from lnnkb.records.loading import load_matrix
from lnnkb.records.location import is_bundled
from lnnkb.records.observations import Observations
from lnnkb.records.operators import resolve_operators
from lnnkb.records.recipes import resolve_recipes
from lnnkb.records.repairs import resolve_repairs
from lnnkb.records.resolve import Resolver
from lnnkb.records.upgrade import upgraded_evidence

_WITHIN_OTHERS = ("rules", "runtime", "releases", "trials")
"""These end up in the operators, the toolchains and the adaptations."""


def compile_matrix(files: Mapping[str, Path]) -> dict[str, list[Any]]:
    """The compiled records of each kind. Raises InvalidMatrix."""
    records, verdicts = load_matrix(files)
    resolver = Resolver(records, files)
    resolver.resolve_targets()
    resolve_operators(resolver)
    resolve_exports(resolver)
    resolve_recipes(resolver)
    resolve_repairs(resolver)
    resolve_adaptations(resolver)
    compiled: dict[str, list[Any]] = {kind: [] for kind in KINDS if kind not in _WITHIN_OTHERS}
    freeze = Freezer()
    for file, record in records.items():
        if kind_of(file) in compiled:
            compiled[kind_of(file)].append(freeze(record))
    identities = Identities(
        {record.operator: record for record in compiled["operators"]},
        {record.platform: record for record in compiled["platforms"]},
        compiled["repairs"],
    )
    compiled["evidence"] += upgraded_evidence(verdicts, identities)
    # What users have measured themselves counts over what was bundled.
    compiled["evidence"].sort(key=lambda record: not is_bundled(files[record.file]))
    bind_evidence(identities, Observations(compiled["evidence"]))
    return compiled
