"""What a Python file's syntax shows: its imports, and functions and tests that do nothing."""

import ast
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

_OUTSIDE = ("subprocess", "ctypes", "socket", "urllib.request", "http.client", "os.system", "os.popen", "os.exec")
_DECLARES = ("abstractmethod", "overload")


@dataclass(frozen=True, slots=True)
class Facts:
    imports: set[str] = field(default_factory=set)  # Top-level names.
    outside_means: set[str] = field(default_factory=set)  # Ways to reach other programs and the network.
    hollow: set[str] = field(default_factory=set)
    idle_tests: set[str] = field(default_factory=set)


@lru_cache(maxsize=2)  # A file's two versions are each asked about twice in a row.
def facts(source: str) -> Facts:
    found = Facts()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return found
    protocols = (
        n for n in ast.walk(tree) if isinstance(n, ast.ClassDef) and "Protocol" in str(list(map(ast.dump, n.bases)))
    )
    declared = {method for protocol in protocols for method in protocol.body}
    for node in ast.walk(tree):
        modules = _modules(node)
        found.imports.update(name.partition(".")[0] for name in modules)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "os":
            modules = [f"os.{node.attr}"]
        found.outside_means.update(means for means in _OUTSIDE for name in modules if name.startswith(means))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node not in declared and _does_nothing(node):
            if node.name.startswith("test"):
                found.idle_tests.add(node.name)
            elif _takes_input(node) and not any(word in ast.dump(d) for d in node.decorator_list for word in _DECLARES):
                found.hollow.add(node.name)
    return found


def _modules(node: ast.AST) -> list[str]:
    match node:
        case ast.Import():
            return [alias.name for alias in node.names]
        case ast.ImportFrom(level=0):
            return [f"{node.module}.{alias.name}" for alias in node.names]
        case ast.Call(
            func=ast.Name(id="__import__" | "import_module") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(name)), *_],
        ) if not name.startswith("."):
            return [name]
    return []


def _takes_input(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    names = (node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg))
    return not function.name.startswith("__") and any(n not in ("self", "cls") and n[0] != "_" for n in names)


def _does_nothing(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    for statement in function.body:
        match statement:
            case ast.Return(value=value):
                return not value or not any(isinstance(node, ast.Name) for node in ast.walk(value))
            case ast.Raise(exc=ast.Name(id="NotImplementedError") | ast.Call(func=ast.Name(id="NotImplementedError"))):
                return True
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                continue
            case ast.Assert(test=ast.Constant(value=value)) if value:
                continue
        return False
    return True
