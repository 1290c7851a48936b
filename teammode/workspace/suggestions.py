"""Check commands that a project's own files point to. The person approves them; nothing here runs one."""

import json
import re
from pathlib import Path

_PYTEST_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_PYTEST_FILES = ("pytest.ini", "conftest.py", "test_*.py", "test*/test_*.py", "test*/*/test_*.py", "test*/*_test.py")
_LOCKFILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn"}
_MANIFESTS = {"Cargo.toml": "cargo test", "go.mod": "go test ./..."}
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


def suggest_checks(root: Path) -> list[str]:
    manifests = [command for name, command in _MANIFESTS.items() if (root / name).is_file()]
    return [*_pytest(root), *_scripts(root), *manifests, *_targets(root)]


def _pytest(root: Path) -> list[str]:
    configured = any("pytest" in _text(root / name) for name in _PYTEST_SETTINGS)
    return ["pytest"] if configured or any(any(root.glob(pattern)) for pattern in _PYTEST_FILES) else []


def _scripts(root: Path) -> list[str]:
    try:
        scripts = dict(json.loads(_text(root / "package.json"))["scripts"])
    except ValueError, KeyError, TypeError:
        return []
    runner = next((runner for name, runner in _LOCKFILES.items() if (root / name).is_file()), "npm")
    # `npm init` writes a test script that only fails.
    tested = "test" in scripts and "no test specified" not in str(scripts["test"])
    others = [f"{runner} run {name}" for name in ("lint", "typecheck") if name in scripts]
    return [f"{runner} test", *others] if tested else others


def _targets(root: Path) -> list[str]:
    rules = "\n".join(_text(root / name) for name in _MAKEFILES)
    return [f"make {target}" for target in ("test", "check") if re.search(rf"^{target}\s*:(?!:?=)", rules, re.M)]


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
