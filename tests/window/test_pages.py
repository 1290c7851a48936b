"""Activity, History, the task list and Connections."""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

from PySide6.QtCore import QPoint

from teammode.core.records import Actor
from teammode.services import activity, projects, teams
from teammode.window.registry import Place
from teammode.window.widgets.timeline import TimelineView
from tests.window.person import tooltip_at


def log(scene, *texts):
    with scene.app.change(scene.team) as team:
        for text in texts:
            team.log(Actor.A, "message", "A wrote.", words=text)


def test_activity_pages_on_through_earlier_teams_and_keeps_the_reader_in_place(working, person):
    earlier, lines = working.team, [f"line {number}" for number in range(activity.PAGE + 50)]
    log(working, *lines)
    teams.end(working.app, earlier)
    log(working.create(), *lines)
    person.click("Activity")
    table = person.find("Activity", type(person.page.table))
    bar = table.verticalScrollBar()
    person.until(lambda: bar.setValue(bar.maximum()) or len(table.items) > 2 * len(lines))
    assert [row.event for row in table.items] == [
        event for team in (working.team, earlier) for event in working.app.events.latest(team, None)
    ]
    bar.setValue(100)
    table.selectRow(105)
    top, chosen = table.items[table.rowAt(0)], table.chosen
    log(working, "new", "newer")
    person.until(lambda: table.items[0].event.words == "newer")
    assert (table.items[table.rowAt(0)], table.chosen) == (top, chosen)


def test_activity_is_searched_for_the_words_as_typed(working, person):
    log(working, "100% SURE", "100 times sure")
    person.click("Activity")
    person.type("Search the activity", "0% sure")
    person.until(lambda: [row.event.words for row in person.page.table.items] == ["100% SURE"])
    person.type("Search the activity", "nowhere")
    person.click("Show everything")
    person.until(lambda: len(person.page.table.items) > 2)


def test_an_earlier_request_opens_down_to_its_diff(working, person):
    working.finish("T1", working.a, "src/a.py", "a = 'first'\n")
    working.finish("T2", working.b, "docs/guide.md")
    working.a.complete(summary="The first is done")
    teams.request(working.app, working.team, "Second", ["Done"])
    working.write("src/a.py", "a = 'later'\n")
    person.click("History")
    person.click("Request 1")
    person.sees("The first is done")
    person.click("T1*")
    person.until(lambda: ("+", 0, 1, "a = 'first'") in person.page.diff.code.listing.lines)


def test_the_timeline_begins_with_the_work_and_names_what_is_under_the_pointer(working, person):
    with working.app.change(working.team) as team:
        team.requests.put(replace(team.request, opened_at=team.now - 3600))
    person.click("History")
    person.find("Request 1")
    person.settle()
    (picture,) = person.visible(TimelineView)
    assert tooltip_at(picture, QPoint(picture.width() - 20, picture.height() - 5)).startswith("B: working T2")


def test_a_request_that_is_read_late_does_not_open_over_another_page(working, person):
    person.click("History")
    person.click("Request 1")
    person.window.desk.go(Place.SETTINGS)
    person.settle()
    assert person.shown("Appearance")


def test_tasks_that_do_not_fit_the_card_are_in_the_list(working, person):
    for number in range(10):
        working.a.add_task(title=f"Part {number}", paths=[f"part{number}/"])
    person.click("7 more of A's tasks")
    person.type("Search the tasks", "PART 9")
    person.page.table.setFocus()
    person.page.table.selectRow(0)
    person.page.table.activated.emit(person.page.table.currentIndex())
    person.sees("T12  Part 9")


def test_a_client_is_connected_only_after_its_preview(scene, person, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    scene.create()
    settings = scene.root / ".mcp.json"
    person.click("project*")
    person.click("Connect…")
    person.click("Claude Code")
    person.send("Preview")
    person.sees(str(settings))
    assert not settings.exists()
    person.send("Connect")
    assert "teammode" in settings.read_text()
    person.click("Connections")
    person.click("Disconnect Claude Code")
    person.send("Disconnect")
    assert not settings.exists()
    person.find("Connect Claude Code")
    person.click("Check the set-up")
    person.sees("Server: It starts and lists")


def test_the_http_server_explains_a_taken_port_then_starts_and_stops(working, person):
    person.click("Connections")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        person.find("Port").setValue(taken.getsockname()[1])
        person.click("Start server")
        person.sees("is in use")
    person.find("Port").setValue(0)
    person.click("Start server")
    address = urlsplit(person.find("Address").toPlainText())
    socket.create_connection((address.hostname, address.port)).close()
    person.click("Stop server")
    person.find("Start server")


def test_projects_with_one_name_are_told_apart(working, person, tmp_path):
    (other := tmp_path / "elsewhere" / working.root.name).mkdir(parents=True)
    teams.create(working.app, projects.approve(working.app, other), "Another", ["Done"])
    person.sees(str(other.relative_to(tmp_path)))
