"""Handing the recipes of confusable notes and blocks to their operators, where `verify` finds them."""

from typing import cast

from lnnkb.records.models.operator import Proof
from lnnkb.records.models.recipe import Recipe, RecipeBook
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.resolve import Resolver
from lnnkb.records.rules import resolve_proof, rule_forms


def resolve_recipes(resolver: Resolver) -> None:
    for record in resolver.all_of(RecipeBook):
        written, record.recipes = record.recipes, []
        for index, recipe in enumerate(written):
            at: list[str | int] = ["recipes", index]
            if not resolver.known(record.file, (*at, "operator"), recipe.operator, resolver.operators, "operator"):
                continue
            operator = resolver.operators[recipe.operator]
            proofs: list[Proof] = [recipe]
            for proof in rule_forms(resolver, operator, record.file, "recipes", proofs, {}):
                proof.at = at
                resolve_proof(resolver, proof, operator)
                if any(other.rule == proof.rule and other.file != proof.file for other in operator.proofs):
                    resolver.fault(record.file, (*at, "id"), f"{proof.rule} is recorded elsewhere too")
                operator.proofs.append(proof)
                record.recipes.append(cast(Recipe, proof))
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)
