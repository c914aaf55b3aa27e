"""The manual's examples run, in order and in an empty folder, and its links lead somewhere.

It also leaves out no scenario and no public name.
"""

import re
from pathlib import Path

import pytest

import neurosim as ns

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SCENARIOS = sorted(script.stem for script in (ROOT / "scenarios").glob("*/*.py"))


def found(pattern, page):
    return re.findall(pattern, (ROOT / page).read_text(encoding="utf-8"), re.M)


def anchors(page):
    """What GitHub makes of each heading."""
    headings = found(r"^#+ (.*)", page)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in found(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.S | re.M):
        exec(compile(example, str(page), "exec"), names)
        printed = capsys.readouterr().out
        for promised in re.findall(r"^ *print\(.*\)  # (<.*>)$", example, re.M):
            assert promised in printed


def test_the_readme_lists_every_page():
    listed = found(r"^\| \[.*?\]\(docs/(.*?)\)", "README.md")
    assert sorted(listed) == sorted(page.name for page in PAGES[1:])


def test_the_course_has_every_scenario_once_with_its_question_and_needs():
    rows = found(r"^\| \[\w+\]\(\.\./scenarios/(\w+/\w+)\.py\)( †)? \| (.*?) \|", "docs/course.md")
    assert sorted(Path(name).stem for name, _, _ in rows) == SCENARIOS
    for name, dagger, question in rows:
        script = (ROOT / "scenarios" / f"{name}.py").read_text(encoding="utf-8")
        assert script.startswith(f'"""{question}\n'), name
        assert bool(dagger) == ("sklearn" in script), name


def test_the_gallery_has_every_scenario_once_and_is_small():
    pictures = list((ROOT / "docs" / "gallery").glob("*.webp"))
    assert sorted(found(r"\(gallery/(\w+)\.webp\)", "docs/gallery.md")) == SCENARIOS
    assert sorted(picture.stem for picture in pictures) == SCENARIOS
    assert sum(picture.stat().st_size for picture in pictures) < 1_500_000


def test_the_api_page_has_every_public_name_once():
    assert sorted(found(r"^\| \[`(\w+)`\]", "docs/api.md")) == sorted([*ns.__all__, "sklearn"])
