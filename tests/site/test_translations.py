"""Each Chinese page names its English original, and a digest of that as it was translated."""

import hashlib
import re

import pytest

from generators.build import CHECKOUT
from generators.languages import chinese
from lnnkb.inspection import spellings

ORIGINALS = ["README.md", "docs/index.md", "docs/check.md", "docs/concepts/supported.md"]
ORIGINALS += sorted(f"docs/guide/{path.name}" for path in (CHECKOUT / "docs/guide").glob("*.md"))


@pytest.mark.parametrize("original", ORIGINALS)
def test_a_translation_is_of_todays_english(original):
    translation = "README.zh-CN.md" if original == "README.md" else original.replace("docs/", "docs/zh/")
    english, translated = ((CHECKOUT / name).read_text("utf-8") for name in (original, translation))
    mark = f"<!-- translation of {original} at {hashlib.sha256(english.encode()).hexdigest()[:12]} -->"
    assert mark in translated, f"{original} has changed; bring {translation} up to date, and mark it {mark}"
    assert "model-translated" in translated
    code = [re.findall(r"^```.*?^```$", text, re.DOTALL | re.MULTILINE) for text in (english, translated)]
    assert code[0] == code[1]


def test_the_scripts_words_are_translated():
    scripts = "".join(path.read_text("utf-8") for path in (CHECKOUT / "docs/assets").glob("*.js"))
    assert {*re.findall(r'\bsay\("([^"]+)"', scripts), *chinese()["search"]["topics"]} == chinese()["scripts"].keys()


def test_each_chinese_word_of_the_search_names_layers(matrix):
    assert {*" ".join(chinese()["search"]["layers"].values()).split()} <= spellings(matrix).keys()
