"""English sentences in another language, from the catalogues in translations/. What they lack stays English.

A catalogue maps a sentence, or a run of its clauses, to the translation. `{name}` stands for one value,
`{name*}` for any text, and `{name...}` for text that the catalogue translates in its turn. A key's first letter and
last full stop do not count.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("translations")
LANGUAGES = ("en", "zh")
_PLACEHOLDER = re.compile(r"\{([\w.]+?)(\.\.\.|\*)?\}")
_VALUE = r"(\[[^\]]*\]|`[^`]*`|'[^']*'|[^\s,;\[]+(?:,\d[^\s,;]*)*)"
_LITERAL = re.compile(r"(?:[^A-Za-z]*\d\S*|`[^`]*`|'[^']*'|\[[^\]]*\]|\([\w, ]*\)|[^A-Za-z]*|u?(?:int|float)\d+)")
_SENTENCE_END = re.compile(r"(?<=\.) (?![a-z]\.)| (?=\[[a-z]+\]$)")
_CLAUSE_END = re.compile(r"[;,:] ")
_PUNCTUATION = {"; ": "；", ", ": "，", ": ": "："}
_LONGEST_SENTENCE = 600
"""The search over a sentence's clauses is quadratic, and no catalogue has a longer one."""


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.split()))


def _key(english: str) -> str:
    return english[:1].lower() + english[1:].removesuffix(".")


class Translator:
    def __init__(self, catalogue: Mapping[str, str]) -> None:
        self._exact = {_key(english): other.removesuffix("。") for english, other in catalogue.items()}
        literals = {key: _PLACEHOLDER.split(key)[::3] for key in self._exact if _PLACEHOLDER.search(key)}
        specific_first = sorted(literals, key=lambda key: -sum(map(len, literals[key])))
        self._templates = [(max(literals[key], key=len), key) for key in specific_first]
        self._known: dict[str, str | None] = {}

    def __call__(self, text: str) -> str:
        if not self._exact or not re.search("[A-Za-z]{2}", text):
            return text
        translated = " ".join(map(self._sentence, sentences(text))).replace("。 ", "。")
        return text if translated == " ".join(text.split()) else translated

    def lacks(self, text: str) -> list[str]:
        """The sentences that stay English, in whole or in part."""
        return [sentence for sentence in sentences(text) if self._run(sentence.removesuffix(".")) is None]

    def _sentence(self, sentence: str) -> str:
        body = sentence.removesuffix(".")
        if (whole := self._run(body)) is None:
            halves = body.split("; ")
            if not any(map(self._run, halves)):
                return sentence
            whole = "；".join(self._run(half) or half for half in halves)
        return whole + "。" * (body != sentence)

    def _run(self, clauses: str) -> str | None:
        if clauses not in self._known and len(clauses) <= _LONGEST_SENTENCE:
            self._known[clauses] = self._entry(clauses) or self._in_two(clauses) or self._by_template(clauses)
        return self._known.get(clauses)

    def _in_two(self, clauses: str) -> str | None:
        for end in reversed([*_CLAUSE_END.finditer(clauses)]):
            if (first := self._run(clauses[: end.start()])) and (rest := self._run(clauses[end.end() :])):
                return first + _PUNCTUATION[end[0]] + rest
        return None

    def _entry(self, clauses: str) -> str | None:
        return self._exact.get(_key(clauses)) or (clauses if _LITERAL.fullmatch(clauses) else None)

    def _by_template(self, clauses: str) -> str | None:
        for hint, template in self._templates:
            # A value at the start keeps its own first letter.
            written = clauses if template.startswith("{") else _key(clauses)
            if hint in written and (match := _pattern(template).fullmatch(written)):
                values = {
                    name: self._run(value) if kind == "..." else value
                    for (name, kind), value in zip(_PLACEHOLDER.findall(template), match.groups(), strict=True)
                }
                if None not in values.values():
                    return _filled(self._exact[template], values)
        return None


def _filled(translation: str, values: Mapping[str, str | None]) -> str:
    return _PLACEHOLDER.sub(lambda place: str(values[place[1]]), translation)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    parts = _PLACEHOLDER.split(template)
    values = ["(.+?)" if kind else _VALUE for kind in parts[2::3]]
    return re.compile("".join(re.escape(part) + value for part, value in zip(parts[::3], [*values, ""], strict=True)))


def catalogue(language: str) -> dict[str, str]:
    files = sorted((_FOLDER / language).glob("*.json"))
    return {english: other for file in files for english, other in json.loads(file.read_bytes()).items()}


@cache
def translator(language: str) -> Translator:
    return Translator(catalogue(language))
