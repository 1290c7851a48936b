"""A made-up shop's two requests, stopping at each screen."""

import os
import sys
import time
from pathlib import Path

from teammode.services import projects, teams
from teammode.services.engineer.call import Line
from teammode.services.engineer.tools import answer
from teammode.window import registry
from tests.scene import Engineer, Scene

BEFORE = '''"""Tokens for password resets."""

import secrets

from shop import store


def issue(user_id: int) -> str:
    token = secrets.token_urlsafe(32)
    store.tokens[token] = user_id
    return token


def redeem(token: str) -> int | None:
    return store.tokens.get(token)
'''
AFTER = (
    BEFORE.replace("import secrets\n", "import secrets\nimport time\n")
    .replace("import store\n", "import store\n\nLIFETIME = 30 * 60  # Seconds.\n")
    .replace("= user_id\n", "= user_id, time.time() + LIFETIME\n")
    .replace(
        "    return store.tokens.get(token)\n",
        '    """A token works once, and only until it expires."""\n'
        "    user_id, expires = store.tokens.pop(token, (None, 0))\n"
        "    return user_id if time.time() < expires else None\n",
    )
)
TEST = """import unittest

from shop.auth import tokens


class Tokens(unittest.TestCase):
    def test_a_token_names_its_user(self):
        self.assertEqual(tokens.redeem(tokens.issue(7)), 7)
"""
CHECK = "python -m unittest -v tests.test_tokens"
ODD = " <b>太字</b> & إعادة تعيين كلمة المرور Сброс пароля 🔑 " + "long_unbroken_name_" * 6


class Clock:
    def __init__(self):
        self.behind = 0

    def __call__(self):
        return time.time() - self.behind


def seated(scene, kickoffs):
    def engineer(key, client):
        line = Line(client, 20)
        return Engineer(key, lambda tool, given: answer(scene.app, tool, given, line))

    scene.team = kickoffs[0].team
    scene.a, scene.b = engineer(kickoffs[0].key, "claude-code"), engineer(kickoffs[1].key, "codex")
    return scene.a, scene.b


def tour(person, app, clock, scratch, odd_text):
    """Gives each screen's name while it is showing."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    odd, desk = ODD if odd_text else "", person.window.desk
    person.sees("Welcome")
    yield "welcome"
    shop = Scene(app, scratch / ("shop" + odd.replace("/", "")[:60].rstrip()))
    for path, text in {"shop/auth/tokens.py": BEFORE, "shop/store.py": "tokens = {}\n", "config/mail.toml": ""}.items():
        shop.write(path, text)
    person.type("Project folder", str(shop.root))
    person.type("Checks", CHECK)
    yield "add-project"
    person.click("Approve project")
    person.type("Goal", "Show the order history" + odd)
    person.type("Criteria", "Orders are listed, newest first" + odd)
    yield "new-team"

    clock.behind = 75 * 60
    project = projects.find(app, shop.root)
    a, b = seated(shop, teams.create(app, project, "Show the order history" + odd, ["It is listed [check: exit 0]"]))
    a.join()
    person.sees("Joined from")
    yield "kickoffs"
    for minutes, step in (
        (1, b.join),
        (3, lambda: shop.propose().confirm()),
        (11, lambda: (shop.write("docs/guide.md", "# Orders\n"), b.submit(task="T2", summary="Described"))),
        (6, lambda: (shop.write("src/a.py", "orders = []\n"), a.submit(task="T1", summary="Listed"))),
        (3, lambda: a.review(task="T2", verdict="approve")),
        (1, lambda: b.review(task="T1", verdict="changes", findings=["The oldest order comes first."])),
        (5, lambda: (shop.write("src/a.py", "orders = [][::-1]\n"), a.submit(task="T1", summary="Sorted"))),
        (3, lambda: b.review(task="T1", verdict="approve")),
        (3, lambda: b.complete(summary="Customers see their orders, newest first." + odd)),
    ):
        clock.behind -= minutes * 60
        step()
    person.sees("is complete")
    yield "complete"
    person.click("New request…")
    yield "next-request"
    person.click("Cancel")

    clock.behind = 24 * 60
    criteria = [f"A reset link sets a new password [check: {CHECK}]", "The form explains an unknown address" + odd]
    teams.request(app, shop.team, "Add password reset by email" + odd, [*criteria, "An expired link is refused"])
    a.plan(text="I take the endpoint, the mailer and the tokens." + odd, contract="POST /reset {email} -> 202" + odd)
    b.plan(text="I take the form and the guide.")
    a.add_task(title="Reset endpoint and mailer", paths=["shop/reset.py"])
    b.add_task(title="Reset form and error states" + odd, paths=["web/reset/"])
    person.sees("I take the form")
    yield "planning"
    clock.behind = 21 * 60
    shop.confirm()
    b.add_task(title="Document the reset flow", paths=["docs/reset.md"], after=["T2"])
    clock.behind = 12 * 60
    shop.finish("T1", a, "shop/reset.py", "def request_reset(email):\n    ...\n" * 20)
    a.add_task(title="Expire tokens after 30 minutes", paths=["shop/auth/", "tests/"])
    a.start_task(task="T4")
    shop.write("web/reset/form.html", '<form method="post">\n  <input name="email">\n</form>\n')
    shop.write("shop/auth/tokens.py", AFTER.replace(".pop(", ".get("))
    clock.behind = 6 * 60
    a.submit(task="T4", summary="Tokens carry their expiry.")
    b.diff(task="T4")
    clock.behind = 4 * 60
    b.review(task="T4", verdict="changes", findings=["A token can be redeemed twice." + odd, "There is no test."])
    shop.write("shop/auth/tokens.py", AFTER)
    shop.write("tests/test_tokens.py", TEST)
    clock.behind = 0
    a.submit(task="T4", summary="Tokens expire after 30 minutes, and work only once." + odd)
    b.claim(paths=["@browser"])
    shop.write("config/mail.toml", 'sender = "shop@example.invalid"\n')
    person.window.grab().save(str(scratch / "form.png"))
    a.verify(criterion="C1")
    b.verify(criterion="C2", note="The form says so, under the field." + odd, files=[str(scratch / "form.png")])
    for name, ready in (("billing-api", True), ("docs-site", False)):
        other = Scene(app, scratch / name).create().split().finish_both()
        if ready:
            other.a.complete(summary="Done")
    person.sees("no task claims it")
    person.sees("Verifying")
    yield "team"

    for button, name in (("T4*", "task"), ("C1*", "check"), ("C2*", "evidence"), ("Show change", "stray")):
        person.click(button)
        yield name
        desk.back()
    for button, name in (("End Team…", "end"), ("Message…", "message")):
        person.click(button)
        yield name
        person.click("Cancel")
    for choice, name in (("All tasks", "tasks"), ("Project settings", "project")):
        person.pick("More", choice)
        yield name
        desk.back()
    a.say(text="Should a reset also end the user's other sessions?" + odd, to="person")
    b.call("verify", criterion="C3", command="npx playwright test reset" + odd)
    person.click("Pause")
    person.sees("The team is paused")
    yield "needs"
    person.click("Resume")
    for title in (*registry.LISTED, "Settings"):
        person.click(title)
        yield title.lower().replace(" ", "-")
    person.click("History")
    person.click("Request 1")
    person.sees("Timeline")
    yield "request"
    person.click("Connections")
    person.click("Connect Claude Code")
    person.sees("Connect Claude Code?")
    yield "connect"
    person.click("Cancel")
