import re
from pathlib import Path

import typer

from docs import make_reference
from teammode.cli.main import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("packaging/*.md")]


def test_the_reference_is_what_the_definitions_give():
    assert make_reference.PAGE.read_text(encoding="utf-8") == make_reference.page(), "Run docs/make_reference.py"


def test_every_link_in_the_docs_leads_somewhere():
    links = [
        (page.name, page.parent / target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not link[1].exists()] == []


def test_every_command_that_a_page_or_a_prompt_names_exists_with_its_options():
    top, unknown, seen = typer.main.get_command(cli), [], 0
    for file in (*PAGES, *ROOT.glob("resources/prompts/**/*.md")):
        text = re.sub(r"\\\n", "", file.read_text(encoding="utf-8"))
        for shown in re.findall(r"(?<![\w/.-])teammode ([a-z](?:(?!teammode)[^`\n])*)", text):
            command, words = top, re.findall(r"[\w-]+", re.sub(r"\"[^\"]*\"|'[^']*'", "", shown))
            while words and words[0] in getattr(command, "commands", {}):
                command = command.commands[words.pop(0)]
            seen += 1
            known = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
            options = {word for word in words if word.startswith("--")}
            if command is top or (command.name not in ("agent", "hook") and options - known):
                unknown.append((file.name, shown))
    assert seen > 100 and unknown == []
