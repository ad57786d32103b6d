"""Resolving the records of repairs."""

from fnmatch import filter as matching

from lnnkb.records.models.base import Scope
from lnnkb.records.models.operator import Probes, Rule
from lnnkb.records.models.repair import Repair, RepairProbe
from lnnkb.records.problems import InvalidMatrix, Location
from lnnkb.records.resolve import Resolver
from lnnkb.records.terms import REPAIR, Stage


def resolve_repairs(resolver: Resolver) -> None:
    """Edits the records in place. Raises InvalidMatrix with every fault."""
    rules = sorted({rule.rule for it in resolver.operators.values() for rule in (*it.claims, *it.conditions)})
    for repair in resolver.by_name(Repair, "repair").values():
        if (repair.grade == "approximate") != bool(repair.error):
            resolver.fault(repair.file, ("grade",), "an approximate repair states its `error`; an exact one has none")
        if not repair.probes:
            resolver.fault(repair.file, ("probes",), "a repair needs at least one probe")
        scope = _scope(resolver, repair.file, (), repair)
        repair.platforms, repair.releases = scope.platforms, scope.releases
        repair.trials = [_trial(resolver, repair, index, probe) for index, probe in enumerate(repair.probes)]
        # What matches nothing stays, for lint to report: dropping a rule should not make the whole matrix unusable.
        removed = (rule for pattern in repair.removes for rule in matching(rules, pattern) or [pattern])
        repair.removes = list(dict.fromkeys(removed))
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _scope(resolver: Resolver, file: str, at: Location, written: Repair | RepairProbe) -> Scope:
    scope = Scope(platforms=written.platforms, since=written.since, thinker=written.thinker)
    resolver.scope(file, at, scope, {})
    scope.platforms = [name for name in scope.platforms if not resolver.platforms[name].without_runtime]
    return scope


def _trial(resolver: Resolver, repair: Repair, index: int, written: RepairProbe) -> Rule:
    at: list[str | int] = ["probes", index]
    if "op" not in written.probe:
        resolver.fault(repair.file, at, "the probe needs `op`")
    if written.reaches == "packed" and not written.because:
        resolver.fault(repair.file, at, "say `because` where a probe is not run")
    scope = _scope(resolver, repair.file, at, written)
    stage: Stage = "pack" if written.reaches == "packed" else "numerics"
    trial = Rule(id=written.id, stage=stage, graph="loaded", probes=Probes(rejects=[written.probe]))
    trial.rule, trial.file, trial.at = f"{REPAIR}/{repair.repair}/{written.id}", repair.file, at
    trial.platforms = scope.platforms if written.platforms else repair.platforms
    trial.releases = [release for release in scope.releases if release in repair.releases]
    return trial
