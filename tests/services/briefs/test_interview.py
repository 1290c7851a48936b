"""The scoping interview, through the terminal."""

import subprocess

from teammode import locations
from teammode.core.briefs import text
from teammode.core.briefs.records import Mode

DRAFT = {
    "title": "Units",
    "scope": "Convert units.",
    "purpose": "demo",
    "audience": "Cooks",
    "mode": "benchmark",
    "requirements": [{"text": "It converts", "method": "metric", "check": "python bench.py"}],
    "acceptance": ["A cook can use it"],
}


def interviewed(large, typed, *options):
    command = locations.own_command("brief", "new", "../brief.md", *options)
    done = subprocess.run(command, cwd=large.scene.root, input="\n".join(typed) + "\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return text.parse((large.scene.root.parent / "brief.md").read_text("utf-8")), done.stdout + done.stderr


def test_the_form_asks_again_for_a_requirement_with_no_check_and_starts_nothing(large):
    typed = ["Unit converter", "Convert units.", "fun", "Demo", "Cooks", "It is right", "It is right [check: pytest]"]
    brief, said = interviewed(large, [*typed, "", "A cook can use it", "", "benchmark", ""], "--form")
    assert "has no check" in said and "Give one of: demo, production" in said
    assert (brief.folder, brief.mode, brief.commands) == (
        "~/teamwork_projects/unit-converter",
        Mode.BENCHMARK,
        ("pytest",),
    )
    assert not large.app.projects.all()
    assert "exists already" in large.scene.cli("brief", "new", "../brief.md", expect=1)
    assert large.scene.cli("brief", "check", "../brief.md", "--json")["route"] == "general"


def test_an_agent_leads_it_and_a_draft_that_cannot_be_read_goes_back_to_the_agent(large):
    large.scene.write("go.mod", "module units\n")
    large.scene.cli("project", "add", ".")
    unreadable = DRAFT | {"scope": "One\n## Scope\nTwo"}
    large.rewrite(answers={"Interviewer": [{"question": "Who is it for?"}, {"brief": unreadable}, {"brief": DRAFT}]})
    brief, said = interviewed(large, ["A converter", "Cooks"], "--client-command", large.agents.command)
    assert "Who is it for?" in said
    assert all(
        each in large.prompt("Interviewer") for each in ("A converter", "Cooks", "go test", "more than one section")
    )
    assert (brief.folder, brief.mode, brief.commands) == (str(large.scene.root), Mode.BENCHMARK, ("python bench.py",))


def test_when_the_interviewer_fails_the_form_takes_over_with_what_was_said(large):
    large.rewrite(answers={"Interviewer": ["crash"]})
    typed = ["A converter for cooks", "Units", "", "", "", "Right [check: pytest]", "", "Usable", "", "", ""]
    brief, said = interviewed(large, typed, "--client-command", large.agents.command)
    assert "A form takes over" in said and brief.scope == "A converter for cooks"
