"""Resolving the records of adaptations, and deriving their evidence from the stored trials."""

from fnmatch import filter as matching

from lnnkb.records.identity import digest
from lnnkb.records.models.adaptation import Adaptation, Trials
from lnnkb.records.models.export import Export
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.resolve import Resolver
from lnnkb.records.terms import LEVELS, Level, evidence_key


def resolve_adaptations(resolver: Resolver) -> None:
    """Edits the records in place, once the exports are resolved. Raises InvalidMatrix."""
    rules = {rule.rule for record in resolver.operators.values() for rule in (*record.claims, *record.conditions)}
    rules |= {condition.rule for record in resolver.all_of(Export) for condition in record.conditions}
    trials = [trial for record in resolver.all_of(Trials) for trial in record.trials]

    def spelled_out(patterns: list[str]) -> list[str]:
        # What matches nothing stays, for lint to report.
        return sorted({rule for pattern in patterns for rule in matching(rules, pattern) or [pattern]})

    for record in resolver.by_name(Adaptation, "adaptation").values():
        if record.function and not record.probes:
            resolver.fault(record.file, ("probes",), "an adaptation with a function needs at least one probe")
        for index, probe in enumerate(record.probes):
            for name in probe.platforms:
                resolver.known(record.file, ("probes", index, "platforms"), name, resolver.platforms, "platform")
        record.removes, record.unless_repaired = spelled_out(record.removes), spelled_out(record.unless_repaired)
        tried = {"function": record.function, "grade": record.grade, "constants": record.constants}
        record.digest = digest({**tried, "probes": [vars(probe) for probe in record.probes]})
        for trial in (trial for trial in trials if trial.adaptation == record.adaptation):
            level: Level = "matched" if trial.after == "matched" else "contradicted"
            level = level if trial.digest == record.digest else "stale"
            key = evidence_key(trial.release, trial.platform)
            record.evidence[key] = min(level, record.evidence.get(key, level), key=LEVELS.index)
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)
