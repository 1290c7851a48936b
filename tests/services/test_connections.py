import json
import shutil
import sys
from dataclasses import replace

import pytest

from teammode.clients.adapters import adapters
from teammode.core.refusal import Refusal
from teammode.services import connections, doctor, projects, relocation
from teammode.services.app import App
from teammode.services.connections import State, connect, disconnect
from teammode.services.doctor import Health

NAMES = [each.name for each in adapters()]


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (folder := tmp_path / "user").mkdir()
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr("teammode.clients.adapters.claude_desktop.user_config_path", lambda name, **_: folder / name)
    return folder


def on_disk(folder):
    below = (path for path in folder.rglob("*") if "objects" not in path.parts)
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in below}


def state(scene, name):
    return connections.view(scene.app, name, scene.root).state


def commit(scene, path, text):
    scene.write(path, text)
    scene.git("add", path)
    scene.git("commit", "-qm", "Settings")


@pytest.mark.parametrize("name", NAMES)
def test_connecting_twice_and_disconnecting_leaves_everything_as_it_was(scene, name, tmp_path):
    before = on_disk(tmp_path)
    assert connect(scene.app, name, scene.root) and state(scene, name) is State.CONNECTED
    assert connect(scene.app, name, scene.root) == []
    assert disconnect(scene.app, name, scene.root) and state(scene, name) is State.NOT_CONNECTED
    assert on_disk(tmp_path) == before
    assert disconnect(scene.app, name, scene.root) == []


def test_the_person_s_own_settings_come_back_to_the_byte(scene, tmp_path):
    scene.write(".gemini/settings.json", '\ufeff{ // Mine\r\n  "hooks": { },\n}')
    scene.write(".codex/config.toml", 'model = "big" # Mine')
    scene.write(".mcp.json", '{"mcpServers": {"teammode": {"command": "by-hand"}}}')
    (scene.root / ".codex/config.toml").chmod(0o600)
    (tmp_path / "dotfile.json").write_text("")
    (scene.root / ".codex/hooks.json").symlink_to(tmp_path / "dotfile.json")
    before = on_disk(tmp_path)
    for name in NAMES * 2:
        connect(scene.app, name, scene.root)
    assert "teammode" in (tmp_path / "dotfile.json").read_text()
    for name in NAMES:
        disconnect(scene.app, name, scene.root)
    assert on_disk(tmp_path) == before


def test_later_changes_survive_connecting_again_and_disconnecting(scene):
    connect(scene.app, "claude", scene.root)
    file = scene.root / ".claude/settings.local.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), "model": "big", "enabledMcpjsonServers": []}))
    assert state(scene, "claude") is State.OUTDATED
    connect(scene.app, "claude", scene.root)
    disconnect(scene.app, "claude", scene.root)
    assert json.loads(file.read_text()) == {"model": "big"}


def test_what_another_data_folder_connected_is_replaced_and_removed(scene, tmp_path):
    other = App(tmp_path / "other")
    connect(other, "gemini", scene.root)
    other.close()
    assert state(scene, "gemini") is State.OUTDATED
    connect(scene.app, "gemini", scene.root)
    disconnect(scene.app, "gemini", scene.root)
    assert not (scene.root / ".gemini/settings.json").exists()


def test_a_preview_shows_the_change_and_neither_makes_it_nor_shows_other_settings(scene, tmp_path):
    scene.write(".cursor/mcp.json", '{\n  "mcpServers": {\n    "other": {\n      "token": "secret"\n    }\n  }\n}\n')
    before = on_disk(tmp_path)
    (change,) = connect(scene.app, "cursor", scene.root, preview=True)
    assert '+    "teammode": {' in change.diff and "secret" not in change.diff
    assert on_disk(tmp_path) == before
    assert connect(scene.app, "cursor", scene.root) == [change]


def test_one_malformed_file_is_refused_by_line_and_no_other_is_written(scene, tmp_path):
    scene.write(".claude/settings.local.json", '{\n"a": 1\n"b": 2}')
    before = on_disk(tmp_path)
    assert "settings.local.json is malformed at line 3" in scene.cli("connect", "claude", expect=1)
    assert on_disk(tmp_path) == before and state(scene, "claude") is State.UNREADABLE


def test_only_team_mode_s_own_tools_are_approved(scene):
    scene.cli("connect", "Claude")
    local = json.loads((scene.root / ".claude/settings.local.json").read_text())
    assert (local["permissions"], local["enabledMcpjsonServers"]) == ({"allow": ["mcp__teammode"]}, ["teammode"])


def test_this_machine_s_paths_are_kept_out_of_commits_where_the_client_allows(scene, user):
    commit(scene, ".mcp.json", "{}")
    for name in NAMES:
        connect(scene.app, name, scene.root)
    assert scene.git("status", "--porcelain") == ""
    assert (
        "teammode" in json.loads((user / ".claude.json").read_text())["projects"][scene.root.as_posix()]["mcpServers"]
    )


def test_a_change_to_a_committed_file_is_flagged_and_is_no_stray(scene):
    commit(scene, ".gemini/settings.json", "{}")
    scene.create().split()
    scene.write("README.md", "Somebody else's change\n")
    assert [change.committed for change in connect(scene.app, "gemini", scene.root)] == [True]
    assert [stray["path"] for stray in scene.cli("status", "--json")["strays"]] == ["README.md"]


def test_a_plain_folder_is_connected_from_any_folder_inside_it(scene):
    shutil.rmtree(scene.root / ".git")
    scene.create().split()
    scene.cli("connect", "codex", "src")
    assert state(scene, "codex") is State.CONNECTED and not scene.view.strays


def test_an_unknown_client_or_folder_is_refused(scene):
    with pytest.raises(Refusal, match=r"Use one of: claude, codex, gemini.* cannot reach this computer"):
        connect(scene.app, "chatgpt", scene.root)
    with pytest.raises(Refusal, match="not a folder"):
        connect(scene.app, "claude", scene.root / "missing")


def fixes(found, subject):
    return " ".join(each.fix for each in found if each.subject == subject and each.health is not Health.OK)


def test_doctor_starts_the_server_and_names_each_fix(scene):
    scene.create()
    for name in ("codex", "gemini", "claude-desktop"):
        connect(scene.app, name, scene.root)
    scene.write(".cursor/mcp.json", '{"mcpServers": {"teammode": {"command": "moved"}}}')
    scene.a.join()
    with scene.app.change(scene.team) as team:
        team.seats.put(replace(team.seats["A"], client="codex-mcp-client"))

    found = doctor.examine(scene.app, scene.root)
    assert "lists 17 tools" in next(each.text for each in found if each.subject == "Server")
    assert "Trust the folder, and then the hooks" in fixes(found, "Codex")
    assert "trust the folder" in fixes(found, "Gemini CLI")
    assert "--file-tools" in fixes(found, "Claude Desktop")
    assert "teammode connect cursor" in fixes(found, "Cursor")
    assert "join again" in fixes(found, "Engineer A")


def test_doctor_sees_when_the_trust_steps_are_done(scene, user):
    hooks = f"{scene.root / '.codex/hooks.json'}:stop:0:0"
    config = f"[projects.'{scene.root}']\ntrust_level = 'trusted'\n[hooks.state.'{hooks}']\ntrusted_hash = 'x'\n"
    (user / "config.toml").write_text(config)
    (user / ".gemini").mkdir()
    (user / ".gemini/trustedFolders.json").write_text(json.dumps({str(scene.root / "src"): "TRUST_PARENT"}))
    assert not any(each.untrusted(scene.root) for each in adapters() if each.untrusted)


def test_doctor_reports_an_install_that_cannot_start(scene, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(scene.root / "gone"))
    connect(scene.app, "claude", scene.root)
    broken = {each.subject for each in doctor.examine(scene.app, scene.root) if each.health is Health.BROKEN}
    assert broken == {"Server", "Claude Code"}


def test_doctor_exits_1_only_when_something_is_broken(scene):
    assert scene.cli("doctor", "--json")["ok"]
    scene.write(".vscode/mcp.json", "{")
    assert "mcp.json is malformed at line 1" in scene.cli("doctor", expect=1)


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_a_moved_project_stays_connected_and_disconnects_without_a_trace(scene, name, tmp_path, committed):
    if committed:
        commit(scene, ".mcp.json", "{}")
    projects.approve(scene.app, old := scene.root)
    before = on_disk(tmp_path)
    connect(scene.app, name, old)
    scene.root = old.rename(tmp_path / "moved")
    assert relocation.move(scene.app, old, scene.root)[1] == [] and state(scene, name) is State.CONNECTED
    disconnect(scene.app, name, scene.root)
    scene.root.rename(old)
    assert on_disk(tmp_path) == before
