"""A brief as the person reads and edits it: a Markdown page."""

import re
from enum import StrEnum

from teammode.core import criteria, limits, words
from teammode.core.briefs import routes, scoping
from teammode.core.briefs.records import Brief, Method, Mode, Purpose, Requirement
from teammode.core.refusal import Code, Refusal

_FIELDS = ("folder", "purpose", "audience", "integrity", "path", "entrants")
_SECTIONS = ("scope", "requirements", "acceptance criteria")
_HEADING = re.compile(r"(?im)^ {0,3}#{1,6}[^\S\n]+(scope|requirements|acceptance[^\S\n]+criteria)(?:[^\S\n]|:)*$")
_FENCED = re.compile(r"(?ms)^ {0,3}(```|~~~).*?(?:(^ {0,3}\1)|\Z)")
_FIELD = re.compile(r"[-*\s]*([^\W_]+)\**\s*:(?:\*\*)?(.*)")
_METHOD = re.compile(r"\[\s*(check|metric|rubric)\s*:", re.IGNORECASE)


def parse(given: str) -> Brief:
    text = words.required(given, "brief")
    if text != given.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip():
        why = "The brief has a control character or a seat's key, so it cannot be shown as it is."
        raise Refusal(Code.INVALID, why, "Take it out.")
    head, sections = _sections(text)
    title, fields = _head(head)
    requirements = demands(sections["requirements"], "R")
    acceptance = demands(sections["acceptance criteria"], "A")
    limits.at_most(len(requirements) + len(acceptance), limits.CRITERIA, "requirements and acceptance criteria")
    asked = one_of(routes.Asked, fields.get("path") or routes.Asked.AUTO, "path")
    route, why = routes.choose(asked, title, sections["scope"])
    return Brief(
        text=text,
        title=title,
        folder=fields.get("folder") or default_folder(title),
        scope=sections["scope"],
        purpose=one_of(Purpose, fields.get("purpose", ""), "purpose"),
        audience=fields.get("audience", ""),
        mode=one_of(Mode, fields.get("integrity") or Mode.DEVELOPMENT, "integrity mode"),
        requirements=requirements,
        acceptance=acceptance,
        route=route,
        why=why,
        entrants=routes.entrants(asked, fields.get("entrants", "")),
    )


def default_folder(title: str) -> str:
    return "~/teamwork_projects/" + ("-".join(re.findall(r"[^\W_]+", title.lower()))[:60].strip("-") or "project")


def one_of[E: StrEnum](kind: type[E], given: str, what: str) -> E:
    if (name := given.strip().lower()) in list(kind):
        return kind(name)
    why = f"{words.brief(given, 60)!r} is not a brief's {what}." if name else f"The brief does not give its {what}."
    raise Refusal(Code.INVALID, why, f"Use one of: {', '.join(kind)}.")


def _sections(text: str) -> tuple[str, dict[str, str]]:
    """What stands above the first section, and each section by its name."""
    headings = list(_HEADING.finditer(_FENCED.sub(lambda code: "`" * len(code[0]) if code[2] else code[0], text)))
    starts = [*(heading.start() for heading in headings), len(text)]
    head, names = text[: starts[0]], [words.gist(heading[1]) for heading in headings]
    bodies = (text[heading.end() : end].strip() for heading, end in zip(headings, starts[1:], strict=True))
    sections = dict(zip(names, bodies, strict=True))
    for name in _SECTIONS:
        if names.count(name) > 1 or not sections.get(name):
            fault = "more than one" if names.count(name) > 1 else "no"
            instead = f"Give it one heading '## {name.capitalize()}', with something under it."
            raise Refusal(Code.INVALID, f"The brief has {fault} section for its {name}.", instead)
    return head, sections


def _head(head: str) -> tuple[str, dict[str, str]]:
    first, *lines = [line.strip() for line in head.split("\n") if line.strip()] or [""]
    if not first.startswith("#") or not (title := first.lstrip("#").strip()):
        raise Refusal(Code.INVALID, "The brief has no title.", "Begin it with a line such as: # Orbit simulator")
    limits.at_most(len(title), 200, "characters for a title")
    fields: dict[str, str] = {}
    for line in lines:
        name, value = _field(line)
        if name not in _FIELDS or name in fields:
            instead = f"Above the scope go these, once each: {', '.join(each.capitalize() for each in _FIELDS)}."
            raise Refusal(Code.INVALID, f"The brief's line {words.brief(line, 80)!r} cannot be read.", instead)
        fields[name] = value
    return title, fields


def _field(line: str) -> tuple[str, str]:
    """Markdown invites a bullet, a bold name and a folder in backticks. The name is empty if this is no field."""
    found = _FIELD.fullmatch(line.strip())
    return (found[1].lower(), criteria.unquoted(found[2])) if found else ("", "")


def demands(section: str, letter: str) -> tuple[Requirement, ...]:
    """Requirements, for the letter R, or acceptance criteria, for A."""
    if other := re.search(r"(?m)^##? .*", section):  # What follows may be more of the list, or only remarks.
        instead = "Move it up into the scope or, if the list goes on below it, begin it with ###."
        raise Refusal(Code.INVALID, f"The heading {words.brief(other[0], 80)!r} stands in a list.", instead)
    lines = dict.fromkeys(criteria.items(section))
    if not lines:
        raise Refusal(Code.INVALID, "A list in the brief is empty.", "Give at least one item, with one on each line.")
    return tuple(_demand(f"{letter}{number}", line) for number, line in enumerate(lines, 1))


def _demand(id: str, line: str) -> Requirement:
    if not (opening := _METHOD.search(line)):
        if id.startswith("A"):  # The Success Auditor judges it by its own words.
            return Requirement(id, line, Method.RUBRIC, line)
        raise Refusal(Code.INVALID, f"Requirement {id}, {words.brief(line)!r}, has no check.", scoping.CHECKS)
    check, bracket, tail = line[opening.end() :].rpartition("]")
    if not (check := criteria.unquoted(check)) or not bracket or tail.strip(" \t.,;"):
        raise Refusal(Code.INVALID, f"The check in {words.brief(line)!r} cannot be read.", scoping.CHECKS)
    # A command may quote what looks like a check, but then the first one's bracket is still open.
    if (second := _METHOD.search(check)) and check.count("]", 0, second.start()) > check.count("[", 0, second.start()):
        raise Refusal(Code.INVALID, f"{id}, {words.brief(line)!r}, has two checks.", "Give each a line of its own.")
    return Requirement(id, line[: opening.start()].strip() or check, Method(opening[1].lower()), check)


def as_line(requirement: Requirement) -> str:
    own = requirement.method is Method.RUBRIC and requirement.check == requirement.text
    return f"{requirement.id}. {requirement.text}" + ("" if own else f" [{requirement.method}: {requirement.check}]")


def with_path(text: str, path: str) -> str:
    """The same brief with another path, so that an override is part of what is approved."""
    asked, whole = one_of(routes.Asked, path, "path"), parse(text).text
    head, _ = _sections(whole)
    replaced = ("path",) if asked is routes.Asked.TOURNAMENT else ("path", "entrants")
    kept = "\n".join(line for line in head.split("\n") if _field(line)[0] not in replaced)
    return f"{kept.rstrip()}\nPath: {asked}\n\n{whole.removeprefix(head)}"
