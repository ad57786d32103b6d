"""Each Chinese page names its English original, and a digest of that as it was translated."""

import hashlib
import re

import pytest

from generators.build import CHECKOUT

ORIGINALS = ["README.md", "docs/index.md", "docs/concepts/supported.md"]
ORIGINALS += sorted(f"docs/guide/{path.name}" for path in (CHECKOUT / "docs/guide").glob("*.md"))


@pytest.mark.parametrize("original", ORIGINALS)
def test_a_translation_is_of_todays_english(original):
    translation = "README.zh-CN.md" if original == "README.md" else original.replace("docs/", "docs/zh/")
    english, chinese = ((CHECKOUT / name).read_text("utf-8") for name in (original, translation))
    mark = f"<!-- translation of {original} at {hashlib.sha256(english.encode()).hexdigest()[:12]} -->"
    assert mark in chinese, f"{original} has changed; bring {translation} up to date, and mark it {mark}"
    assert "model-translated" in chinese
    code = [re.findall(r"^```.*?^```$", text, re.DOTALL | re.MULTILINE) for text in (english, chinese)]
    assert code[0] == code[1]
