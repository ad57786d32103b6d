"""Resolving the records of repairs, and binding their probes to evidence."""

from fnmatch import filter as matching

from lnnkb.records.binding import Binder, digest
from lnnkb.records.models.base import Scope
from lnnkb.records.models.operator import Probes, Rule
from lnnkb.records.models.repair import Repair, RepairProbe
from lnnkb.records.problems import InvalidMatrix, Location
from lnnkb.records.resolve import Resolver
from lnnkb.records.specs import probe_operators
from lnnkb.records.terms import LEVELS, REPAIR, Level, Stage, evidence_key


def resolve_repairs(resolver: Resolver, binder: Binder) -> None:
    """Edits the records in place. Raises InvalidMatrix with every fault."""
    rules = sorted({rule.rule for it in resolver.operators.values() for rule in (*it.claims, *it.conditions)})
    for repair in resolver._by_name(Repair, "repair").values():
        if (repair.grade == "approximate") != bool(repair.error):
            resolver.fault(repair.file, ("grade",), "an approximate repair states its `error`; an exact one has none")
        if not repair.probes:
            resolver.fault(repair.file, ("probes",), "a repair needs at least one probe")
        scope = _scope(resolver, repair, (), repair.platforms)
        repair.platforms, repair.releases = scope.platforms, scope.releases
        repair.trials = [_trial(resolver, binder, repair, index, it) for index, it in enumerate(repair.probes)]
        for trial in repair.trials:
            for key, level in trial.evidence.items():
                repair.evidence[key] = min(level, repair.evidence.get(key, level), key=LEVELS.index)
        # What matches nothing stays, for lint to report: dropping a rule should not make the whole matrix unusable.
        removed = (rule for pattern in repair.removes for rule in matching(rules, pattern) or [pattern])
        repair.removes = list(dict.fromkeys(removed))
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _scope(resolver: Resolver, repair: Repair, at: Location, platforms: list[str]) -> Scope:
    scope = Scope(platforms=platforms, thinker=repair.thinker)
    resolver._scope(repair.file, at, scope, {})
    scope.platforms = [name for name in scope.platforms if not resolver.platforms[name].without_runtime]
    return scope


def _trial(resolver: Resolver, binder: Binder, repair: Repair, index: int, written: RepairProbe) -> Rule:
    at: list[str | int] = ["probes", index]
    if "op" not in written.probe:
        resolver.fault(repair.file, at, "the probe needs `op`")
    if written.reaches == "packed" and not written.because:
        resolver.fault(repair.file, at, "say `because` where a probe is not run")
    scope = _scope(resolver, repair, at, written.platforms or repair.platforms)
    stage: Stage = "pack" if written.reaches == "packed" else "numerics"
    trial = Rule(id=written.id, stage=stage, platforms=scope.platforms, probes=Probes(reject=written.probe))
    trial.rule, trial.file, trial.at = f"{REPAIR}/{repair.repair}/{written.id}", repair.file, at
    trial.releases = scope.releases
    examples = [binder.examples.get(name) for name in probe_operators(written.probe, "")]
    bound = digest([repair.function, repair.grade, repair.constants, stage, written.probe, examples])
    for key in (evidence_key(release, platform) for release in scope.releases for platform in scope.platforms):
        levels: dict[str, Level] = {it.hash: it.level for it in binder.results.get((key, trial.rule), [])}
        trial.hashes[key], trial.evidence[key] = bound, levels.get(bound, "stale" if levels else "none")
    return trial
