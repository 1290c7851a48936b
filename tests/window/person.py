"""Somebody at the window, who finds things by the names that a screen reader gives them."""

import time

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QKeySequence, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QMenu, QTextEdit, QToolTip, QWidget


def let_run(milliseconds=5):
    """Unlike QTest.qWait, this lets worker threads run meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def tooltip_at(widget, spot):
    """As it reads on screen."""
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, spot, widget.mapToGlobal(spot)))
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


class Person:
    def __init__(self, window):
        self.window = window

    @property
    def front(self):
        """The open form, or else the window."""
        return QApplication.activeModalWidget() or self.window

    @property
    def page(self):
        return self.window.stack.currentWidget()

    def until(self, condition, what="", seconds=30):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Waited in vain for {what or condition}. On screen: {self.texts()}"
            let_run()
        return value

    def visible(self, kind=QWidget):
        return [each for each in self.front.findChildren(kind) if each.isVisible()]

    def named(self, name, kind=QWidget):
        """Those with exactly that name or, for a name that ends in `*`, with that beginning."""
        fits = (lambda found: found.startswith(name[:-1])) if name.endswith("*") else name.__eq__
        return [each for each in self.visible(kind) if fits(each.accessibleName()) and each.isEnabled()]

    def find(self, name, kind=QWidget):
        return self.until(lambda: self.named(name, kind), name)[-1]

    def texts(self):
        labels = [each.text() for each in self.visible(QLabel)]
        pills = [each.accessibleName() for each in self.visible() if type(each).__name__ == "Pill"]
        return [*labels, *pills, *(each.toPlainText() for each in self.visible(QTextEdit))]

    def shown(self, text):
        return any(text in each for each in self.texts())

    def sees(self, text):
        self.until(lambda: self.shown(text), repr(text))

    def sees_no(self, text):
        self.until(lambda: not self.shown(text), f"{text!r} to go")

    def click(self, name):
        def laid_out():  # A new button is visible a moment before it has its size.
            return [each for each in self.named(name, QAbstractButton) if each.height() > 8 and each.width() > 8]

        button = self.until(laid_out, name)[-1]
        spot = button.rect().center()
        if not button.hitButton(spot):  # A check box is as wide as its row.
            spot.setX(8)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=spot)

    def send(self, verb):
        """Press a form's button, and wait for the form to close."""
        form = self.until(QApplication.activeModalWidget, "a form")
        self.click(verb)
        self.until(lambda: QApplication.activeModalWidget() is not form, "the form to close")

    def pick(self, menu_name, choice):
        self.click(menu_name)
        menu = self.until(lambda: self.visible(QMenu), "a menu")[0]
        action = next(each for each in menu.actions() if each.text() == choice)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def choose(self, name, text):
        """In a drop-down list."""
        box = self.find(name, QComboBox)
        box.setCurrentIndex(self.until(lambda: [at for at in range(box.count()) if text in box.itemText(at)], text)[0])

    def name_the_agent(self, command, whose=""):
        self.choose(f"Client{whose}", "A command")
        self.type(f"Command{whose}", command)

    def type(self, name, text):
        field = next(each for each in self.until(lambda: self.named(name), name) if hasattr(each, "paste"))
        field.setFocus()
        field.selectAll()
        QApplication.clipboard().setText(text)
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keySequence(field, QKeySequence.StandardKey.Paste)
        return field

    def press(self, keys):
        self.front.activateWindow()
        self.until(self.front.isActiveWindow, "the focus")
        QTest.keySequence(QApplication.focusWidget() or self.front, QKeySequence(keys))

    def copies(self, name):
        QApplication.clipboard().clear()
        self.click(name)
        return self.until(QApplication.clipboard().text, "the clipboard")

    def settle(self):
        for _ in range(3):
            let_run(30)
            self.until(lambda: self.window.desk.background.idle)
