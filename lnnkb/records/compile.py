"""From the files of a matrix to its compiled form."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lnnkb.records.adaptations import resolve_adaptations
from lnnkb.records.binding import bind_evidence
from lnnkb.records.chips import resolve_chips
from lnnkb.records.exports import resolve_exports
from lnnkb.records.families import resolve_families
from lnnkb.records.identity import Identities
from lnnkb.records.kinds import KINDS
from lnnkb.records.loading import load_matrix
from lnnkb.records.location import is_bundled
from lnnkb.records.models.base import Record
from lnnkb.records.models.evidence import Evidence
from lnnkb.records.models.release import Release
from lnnkb.records.models.repair import Repair
from lnnkb.records.observations import Observations
from lnnkb.records.operators import resolve_operators
from lnnkb.records.recipes import resolve_recipes
from lnnkb.records.repairs import resolve_repairs
from lnnkb.records.resolve import Resolver
from lnnkb.records.timings import resolve_timings
from lnnkb.records.upgrade import upgraded_evidence


def compile_matrix(files: Mapping[str, Path]) -> dict[type[Record], list[Any]]:
    """The compiled records of each kind. Raises InvalidMatrix."""
    records, verdicts = load_matrix(files)
    resolver = Resolver(records, files)
    resolver.resolve_targets()
    resolve_operators(resolver)
    resolve_exports(resolver)
    resolve_recipes(resolver)
    resolve_repairs(resolver)
    resolve_adaptations(resolver)
    resolve_chips(resolver)
    resolve_families(resolver)
    resolve_timings(resolver)
    identities = Identities(resolver.operators, resolver.platforms, resolver.all_of(Repair))
    evidence = [*resolver.all_of(Evidence), *upgraded_evidence(verdicts, identities)]
    # What users have measured themselves counts over what was bundled.
    evidence.sort(key=lambda record: not is_bundled(files[record.file]))
    bind_evidence(identities, Observations(evidence), resolver.releases)
    kept = {kind.model: resolver.all_of(kind.model) for kind in KINDS.values() if not kind.within_others}
    return {**kept, Evidence: evidence, Release: resolver.toolchains.thinker}
