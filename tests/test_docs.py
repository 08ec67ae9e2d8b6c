import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

from rennet.config import Architecture, Recipe, Search, Text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_setting_is_described():
    text = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    names = [
        name for section in (Architecture, Text, Recipe, Search) for name in section.model_fields
    ]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_pytorch_example_runs(tmp_path):
    code = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    )
    (tmp_path / "example.py").write_text(code[-1], encoding="utf-8")
    names = runpy.run_path(str(tmp_path / "example.py"))
    assert (names["logits"].shape, names["weights"].shape) == ((1, 3, 80), (2, 1, 3, 7))


def test_the_architecture_names_only_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`([\w/]+(?:\.py|/))`", text))
    homes = (ROOT, ROOT / "src/rennet")
    assert len(names) > 50
    assert [name for name in names if not any((home / name).exists() for home in homes)] == []


def test_no_class_name_means_two_things():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w+)", text))
    assert [name for name, count in names.items() if count > 1] == []
