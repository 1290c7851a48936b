"""Seat keys. The database has only their hashes, and the OS keyring, if there is a safe one, has the keys."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

lazy from keyring.backend import KeyringBackend

from teammode.core.records import Actor

_SERVICE = "teammode"
_PATIENCE = 1.5  # Seconds. A locked keyring can wait for ever on a prompt that nobody sees.
_busy = threading.Lock()
_switched_off = threading.Event()


def new(seat: Actor) -> str:
    return f"tm{seat}_{secrets.token_hex(16)}"


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def remember(keys: Collection[str]) -> None:
    def put(keyring: KeyringBackend) -> None:
        for key in keys:
            keyring.set_password(_SERVICE, digest(key), key)

    _with_keyring(put)


def keep(name: str, secret: str) -> bool:
    """Another secret, which `recall` and `forget` know by its name. False if there is no safe place for it."""

    def put(keyring: KeyringBackend) -> bool:
        keyring.set_password(_SERVICE, name, secret)
        return True

    return bool(_with_keyring(put))


def recall(key_hash: str) -> str | None:
    return _with_keyring(lambda keyring: keyring.get_password(_SERVICE, key_hash))


def forget(hashes: Collection[str]) -> None:
    def drop(keyring: KeyringBackend) -> None:
        for key_hash in hashes:
            if keyring.get_password(_SERVICE, key_hash):
                keyring.delete_password(_SERVICE, key_hash)

    _with_keyring(drop)


@contextmanager
def without_keyring() -> Iterator[None]:
    """For a process whose teams are thrown away, and must leave no key behind however it ends."""
    _switched_off.set()
    try:
        yield
    finally:
        _switched_off.clear()


def _with_keyring[T](use: Callable[[KeyringBackend], T]) -> T | None:
    """None if the keyring is missing, unsafe, locked or slow."""
    if _switched_off.is_set():
        return None
    import keyring  # Not lazily, which would count the import against the time allowed below.

    results: list[T] = []

    def attempt() -> None:
        with _busy, suppress(Exception):  # Each backend fails with its own platform's errors.
            chosen = keyring.get_keyring()
            # Backends below priority 1 include those that keep secrets in a plain file.
            if safe := [backend for backend in getattr(chosen, "backends", [chosen]) if backend.priority >= 1]:
                results.append(use(safe[0]))

    if _busy.acquire(timeout=0.2):  # Otherwise an earlier attempt still hangs.
        _busy.release()
        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        thread.join(_PATIENCE)
    return results[0] if results else None
