"""Which type describes the files of each folder of the matrix."""

from typing import NamedTuple

from lnnkb.records.models.adaptation import Adaptation, Trials
from lnnkb.records.models.architecture import Architecture
from lnnkb.records.models.base import Record
from lnnkb.records.models.block import Block
from lnnkb.records.models.chip import Series, Sighting
from lnnkb.records.models.confusable import Confusable
from lnnkb.records.models.diagnostic import Diagnostics
from lnnkb.records.models.discrepancy import Discrepancies
from lnnkb.records.models.evidence import Evidence
from lnnkb.records.models.export import Export
from lnnkb.records.models.layer import Family
from lnnkb.records.models.operator import Operator, RuntimeRecord, SharedRules
from lnnkb.records.models.platform import Platform
from lnnkb.records.models.release import Release, Toolchains
from lnnkb.records.models.repair import Repair
from lnnkb.records.models.rewrite import Rewrite
from lnnkb.records.models.timing import Timing


class Kind(NamedTuple):
    model: type[Record]
    schema: str
    within_others: bool = False
    """Compiling folds these records into those of another kind."""


# By folder, or by top-level file.
KINDS = {
    "toolchains": Kind(Toolchains, "toolchains"),
    "releases": Kind(Release, "release"),
    "platforms": Kind(Platform, "platform"),
    "parts": Kind(Series, "parts"),
    "sightings": Kind(Sighting, "sighting"),
    "timings": Kind(Timing, "timing"),
    "operators": Kind(Operator, "operator"),
    "rules": Kind(SharedRules, "rules", within_others=True),
    "runtime": Kind(RuntimeRecord, "runtime", within_others=True),
    "rewrites": Kind(Rewrite, "rewrite"),
    "exports": Kind(Export, "export"),
    "repairs": Kind(Repair, "repair"),
    "adaptations": Kind(Adaptation, "adaptation"),
    "trials": Kind(Trials, "trials", within_others=True),
    "confusables": Kind(Confusable, "confusable"),
    "diagnostics": Kind(Diagnostics, "diagnostics"),
    "blocks": Kind(Block, "block"),
    "families": Kind(Architecture, "family"),
    "layers": Kind(Family, "layers"),
    "discrepancies": Kind(Discrepancies, "discrepancies"),
    "evidence": Kind(Evidence, "evidence"),
}


def kind_of(file: str) -> str:
    """The kind of a path relative to the matrix, such as `operators/Relu.yaml`."""
    return file.split("/")[0].split(".")[0]
