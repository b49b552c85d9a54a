"""The manual's links lead somewhere, and the commands that it shows exist."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ingest.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *DOCS, *sorted(ROOT.glob("orientation/model/*.md"))]
OPTION = r"(?<![\w-])--[a-z][a-z-]*"

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page: Path) -> Iterator[Token]:
    for block in MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8")):
        yield from [block, *(block.children or ())]


def links(page: Path) -> Iterator[tuple[Path, str]]:
    """The file and the anchor of each relative link and picture."""
    for token in tokens(page):
        if (address := token.attrGet("href") or token.attrGet("src")) is not None:
            scheme, _, path, _, anchor = urlsplit(str(address))
            if not scheme:
                yield (page.parent / unquote(path)).resolve() if path else page, unquote(anchor)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    found = list(tokens(page))
    headings = (found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code(page: Path) -> list[str]:
    return [token.content for token in tokens(page) if token.type in ("fence", "code_inline")]


def calls(text: str) -> list[tuple[str, str]]:
    """Each `ingest` command's name, and the rest of its line."""
    return re.findall(r"(?:^|['`])\s*ingest ([a-z]+)([^\n#`']*)", text.replace("\\\n", ""), re.M)


def options_by_command() -> dict[str, set[str]]:
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    return {
        name: {option for each in command.get_params(context) for option in each.opts}
        for name, command in commands.items()
    }


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert set(DOCS) <= {file for file, _ in links(README)}


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("examples/*.yml")], ids=lambda page: page.name)
def test_every_command_exists_with_the_options_that_it_is_given(page):
    options = options_by_command()
    for text in code(page) if page.suffix == ".md" else [page.read_text("utf-8")]:
        for name, rest in calls(text):
            assert name in options
            assert set(re.findall(OPTION, rest)) <= options[name], f"ingest {name}{rest}"


@every_page
def test_an_option_that_stands_alone_belongs_to_a_command_or_to_an_example_on_its_page(page):
    scripts = [*ROOT.glob("benchmarks/**/*.py"), ROOT / "orientation/training/__main__.py"]
    elsewhere = [file.read_text("utf-8") for file in scripts]
    elsewhere += [token.content for token in tokens(page) if token.type == "fence"]
    known = set(re.findall(OPTION, "\n".join(elsewhere))).union(*options_by_command().values())
    alone = {found[0] for text in code(page) if (found := re.match(OPTION, text))}
    assert alone <= known


def test_the_table_of_commands_is_complete():
    shown = {name for text in code(ROOT / "docs/building.md") for name, _ in calls(text)}
    assert shown == options_by_command().keys()


def test_a_contributor_is_told_of_exactly_the_revisions_that_exist():
    told = {text for text in code(ROOT / "docs/development.md") if text.endswith("REVISION")}
    defined = {
        ".".join([*file.relative_to(ROOT).with_suffix("").parts, name]).replace(".__init__", "")
        for package in ("editorial", "ingest", "orientation", "site_build")
        for file in (ROOT / package).rglob("*.py")
        for name in re.findall(r"^(\w*REVISION) = ", file.read_text("utf-8"), re.M)
    }
    assert told == defined
