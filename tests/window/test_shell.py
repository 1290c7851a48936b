"""The window as a whole: several teams, updates, the keyboard, the scheme and notifications."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QApplication, QScrollArea

from teammode.services import decisions, progress
from teammode.window import registry
from teammode.window.preferences import Preferences, Switch
from teammode.window.theme import Tone
from teammode.window.tray import Tray
from tests.scene import Scene


def test_the_sidebar_follows_each_team_and_badges_the_one_in_need(working, person, tmp_path):
    other = Scene(working.app, tmp_path / "other").create().split()
    person.find("other, Implementing")
    other.a.say(text="May I?", to="person")
    person.find("other, Implementing, needs you")
    assert person.named("project, Implementing") and not person.shown("May I?")
    person.press("Ctrl+J")
    person.sees("May I?")


def test_an_update_keeps_scroll_and_focus(scene, person):
    scene.create([f"Criterion {number}" for number in range(12)]).split()
    person.window.resize(1024, 560)
    person.click("project*")
    last, focused = person.find("C12*"), person.find("C9*")
    bar = person.page.findChild(QScrollArea).verticalScrollBar()
    person.settle()
    focused.setFocus()
    bar.setValue(150)
    scene.a.verify(criterion="C12", note="Seen")
    person.until(lambda: "To confirm" in last.accessibleName())
    assert (bar.value(), person.window.focusWidget()) == (150, focused)


def test_of_many_criteria_those_that_are_left_come_first_and_every_one_can_be_reached(scene, person):
    scene.create([f"Criterion {number}" for number in range(1, 31)]).split()
    decisions.waive(scene.app, scene.team, "C1", "Later")
    person.click("project*")
    person.find("C13 *")
    assert not person.named("C1 *") and not person.named("C14 *")
    for place in ("13 to 24 of 30", "25 to 30 of 30", "25 to 30 of 30"):
        person.click("Next criteria")
        person.sees(place)
    person.click("C1 *")
    person.sees("Waived: Later")


def test_tab_follows_the_page_and_enter_presses(working, person):
    person.find("T1*")
    working.a.say(text="Made last, shown first", to="person")
    person.find("Answer…")
    person.settle()
    person.find("Pause").setFocus()
    stops = []
    while not stops or not stops[-1].startswith("T1"):
        person.press("Tab")
        stops.append(QApplication.focusWidget().accessibleName())
    assert stops[:-1] == ["End Team…", "More", "Dismiss", "Answer…", "Engineer A's controls"]
    person.press("Return")
    person.sees("A's task")
    person.press("Tab")
    assert QApplication.focusWidget().accessibleName() == "Back"


def test_everything_that_takes_the_focus_has_a_name(working, person):
    def unnamed():
        person.settle()
        stops = [each for each in person.visible() if each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value]
        named = (QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name) for each in stops)
        return [
            each
            for each, name in zip(stops, named, strict=True)
            if not (name or each.focusProxy() or each.accessibleName())
        ]

    for button in ("T1*", "Back", "C1*", "Back", *registry.LISTED, "Settings", "Add a project"):
        person.click(button)
        assert not unnamed(), button


def test_no_page_reads_the_store_on_the_ui_thread(working, person, monkeypatch):
    threads, transaction = set(), working.app.database.transaction

    def noted(**how):
        threads.add(threading.current_thread())
        return transaction(**how)

    monkeypatch.setattr(working.app.database, "transaction", noted)
    for button in ("T1*", "Back", "C1*", "Back", "Pause", "Resume", *registry.LISTED):
        person.click(button)
        person.settle()
    assert threads and threading.main_thread() not in threads


def test_the_scheme_changes_at_once_and_is_remembered_with_the_geometry(app, person):
    person.click("Settings")
    for scheme, shade in (("Light", 0), ("Dark", 1)):
        person.click(scheme)
        assert person.window.grab().toImage().pixelColor(3, 3) == QColor(Tone.SIDE.value[shade])
    person.window.close()
    kept = Preferences(app.home)
    assert kept.scheme is Qt.ColorScheme.Dark and kept.geometry == person.window.saveGeometry()


@pytest.mark.parametrize("shade", [0, 1], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_aa_asks(shade):
    def luminance(tone):
        parts = QColor(tone.value[shade]).getRgbF()[:3]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for ink in (Tone.TEXT, Tone.MUTED, Tone.ACCENT, Tone.GOOD, Tone.WARN, Tone.BAD, Tone.A, Tone.B):
        for ground in (Tone.GROUND, Tone.SIDE, Tone.CARD, Tone.WELL, Tone.NEED, Tone.ADDED, Tone.REMOVED):
            darker, lighter = sorted(map(luminance, (ink, ground)))
            assert lighter / darker >= 4.5, (ink, ground)


def test_only_a_new_need_or_completion_is_announced(working, person):
    said = []
    Tray(person.window).announced.connect(said.append)
    person.click("Settings")

    def caught_up():
        revision = working.view.revision
        person.until(lambda: person.window.desk.overview.teams[0].revision >= revision)

    for step in (
        lambda: working.a.claim(paths=["lock.txt"]),
        lambda: working.write("one", "1"),
        lambda: working.write("two", "2"),
        lambda: [(working.root / name).unlink() for name in ("one", "two")],
        working.finish_both,
        lambda: working.a.complete(summary="Done"),
        lambda: person.click(Switch.NOTIFY.value),
        lambda: working.a.say(text="More?", to="person"),
    ):
        step()
        progress.catch_up(working.app, working.team)
        caught_up()
    assert said == ["project: one changed, and no task claims it", "project: Request 1 is complete"]
