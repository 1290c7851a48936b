"""Fresh copies of the real clients, each with an empty home, a dummy key and a scripted model."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.real_clients.model import ScriptedModel

PACKAGES = ["@anthropic-ai/claude-code", "@openai/codex", "@google/gemini-cli"]
CLIENTS = ["claude", "codex", "gemini"]
MODELS = {"claude": "claude-sonnet-4-5", "codex": "gpt-5.5", "gemini": "gemini-2.5-pro"}


def install(prefix):
    """The folder that holds the three programs, installed from npm unless they are there already."""
    programs = Path(prefix, "node_modules", ".bin")
    if not all((programs / client).exists() for client in CLIENTS):
        subprocess.run([shutil.which("npm"), "install", "--prefix", str(prefix), *PACKAGES], check=True)
    return programs


def environment(client, programs, folder, model_url):
    """A whole environment for `client`, with a home under `folder`. Nothing of the real user's is inherited.

    The variables of different clients do not clash, so one process can be given several merged.
    """
    home, temporary = Path(folder, "home"), Path(folder, "tmp")  # Codex refuses a home inside TMPDIR.
    for made in (home / f".{client}", temporary):
        made.mkdir(parents=True, exist_ok=True)
    path = [str(programs), str(Path(shutil.which("node")).parent), *os.defpath.split(os.pathsep)]
    shared = {"HOME": str(home), "TMPDIR": str(temporary), "PATH": os.pathsep.join(path), "LANG": "C.UTF-8"}
    shared["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    if client == "claude":
        quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
        account = {"ANTHROPIC_BASE_URL": model_url, "ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_MODEL": MODELS[client]}
        return shared | account | dict.fromkeys(quiet, "1") | {"CLAUDE_CODE_MAX_RETRIES": "0"}
    if client == "codex":
        (home / ".codex" / "config.toml").write_text(
            f'model = "{MODELS[client]}"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
            "[analytics]\nenabled = false\n[features]\ndaemon_updates = false\nplugins = false\n"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{model_url}/v1"\nwire_api = "responses"\n'
            'env_key = "MOCK_KEY"\nrequest_max_retries = 0\nstream_max_retries = 0\n'
        )
        return shared | {"MOCK_KEY": "dummy"}
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 1},
        "model": {"name": MODELS[client]},
    }
    (home / ".gemini" / "settings.json").write_text(json.dumps(settings))
    return shared | {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": "dummy"}


@dataclass
class RealClient:
    name: str
    model: ScriptedModel
    environment: dict

    def run(self, argv, folder, script, prompt="Go on.", environment=()):
        self.model.play(script)
        variables = self.environment | dict(environment)
        return subprocess.run(
            argv, cwd=folder, env=variables, input=prompt, capture_output=True, encoding="utf-8", timeout=150
        )


def review_hooks(codex, folder):
    """Leaves in the scratch home what Codex stores when a person trusts the folder and approves its hooks."""
    config = Path(codex.environment["HOME"], ".codex", "config.toml")
    config.write_text(f'{config.read_text()}[projects."{folder}"]\ntrust_level = "trusted"\n')
    asked = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["codex", "app-server"], cwd=folder, env=codex.environment, **pipes) as server:
        print(*map(json.dumps, asked), sep="\n", file=server.stdin, flush=True)
        (listed,) = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]["data"]
        server.communicate()
    approvals = (f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n' for hook in listed["hooks"])
    config.write_text(config.read_text() + "".join(approvals))


def record(name, data, places):
    """With TEAMMODE_TEST_RECORD set, keeps what a client sent for replay, with `places` in place of real paths."""
    if os.environ.get("TEAMMODE_TEST_RECORD"):
        text = json.dumps(data, indent=1)
        for real, stand_in in places.items():
            text = text.replace(str(real), stand_in).replace(re.sub(r"\W|_", "-", str(real)), stand_in.strip("/"))
        (Path(__file__).parents[1] / "clients" / "recorded" / f"{name}.json").write_text(text + "\n")
