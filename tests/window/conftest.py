import pytest

from teammode.window.desk import Desk
from teammode.window.shell import Shell
from teammode.window.theme import Theme
from tests.window.person import Person, let_run


@pytest.fixture(scope="session")
def theme(qapp):
    return Theme(qapp)


@pytest.fixture
def person(app, theme, qtbot):
    """At the whole window. Ask for `scene` or `working` first, and it opens on that project."""
    desk = Desk(app, theme)
    shell = Shell(desk)
    shell.show()
    desk.start()
    at_it = Person(shell)
    at_it.until(shell.stack.currentWidget, "the first page")
    yield at_it
    desk.close()
    shell.hide()
    shell.deleteLater()
    let_run()
