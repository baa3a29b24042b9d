import doctest
import re
from pathlib import Path
from typing import get_args

import pytest

import scorer
import vision
from scorer import parse_round
from tests.examples import ROUND, photo_of
from vision.table.doubts import Code

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "models/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


def test_the_librarys_examples_run(saved, tmp_path, monkeypatch):
    saved(photo_of(), "table.jpg")
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(
        str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, attempted > 5) == (0, True)


def test_the_readmes_example_goes_from_a_photo_to_a_plot(saved, tmp_path, monkeypatch, capsys):
    saved(photo_of(), "table.jpg")
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    exec(example, {})
    assert (capsys.readouterr().out, (tmp_path / "marked.jpg").stat().st_size > 10_000) == (
        "[-25, 25]\n",
        True,
    )


def test_every_round_in_the_docs_is_the_worked_example():
    blocks = [
        block
        for page in PAGES
        for block in re.findall(r"```(?:text|json)\n(.*?)```", page.read_text("utf-8"), re.S)
    ]
    hands = {parse_round(block).players for block in blocks if re.search(r'^table:|"table"', block, re.M)}
    assert hands == {ROUND.players}


@pytest.mark.parametrize("package", [scorer, vision])
def test_every_export_exists_and_is_documented(package):
    for name in package.__all__:
        assert f"`{getattr(package, name).__name__}" in (ROOT / "docs/library.md").read_text("utf-8")


def test_every_doubt_is_documented():
    assert set(get_args(Code)) <= set(
        re.findall(r"`([a-z-]+)`", (ROOT / "docs/command-line.md").read_text("utf-8"))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)#"]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.+)", (page.parent / (target or page.name)).read_text("utf-8"), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
