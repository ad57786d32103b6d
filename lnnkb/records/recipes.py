"""Handing the recipes of confusable notes and blocks to their operators, where `verify` finds them."""

from lnnkb.records.models.recipe import WithRecipes
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.resolve import Resolver


def resolve_recipes(resolver: Resolver) -> None:
    for record in resolver._all(WithRecipes):
        for index, recipe in enumerate(record.recipes):
            at: list[str | int] = ["recipes", index]
            if not resolver._known(record.file, (*at, "operator"), recipe.operator, resolver.operators, "operator"):
                continue
            operator = resolver.operators[recipe.operator]
            for proof in resolver._rules(operator, record.file, "recipes", [recipe], {}):
                proof.at = at
                resolver._proof(proof, operator)
                if any(other.rule == proof.rule and other.file != proof.file for other in operator.proofs):
                    resolver.fault(record.file, (*at, "id"), f"{proof.rule} is recorded elsewhere too")
                operator.proofs.append(proof)
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)
