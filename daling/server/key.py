"""The key that lets a device in. It lives in a file, so that phones stay joined across a restart."""

import secrets
from collections.abc import Callable
from hmac import compare_digest
from pathlib import Path
from threading import Lock

_KEY_BYTES = 16


class Key:
    """The file is read at every use, so deleting it revokes the key at once and makes a new one."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "lan-key"
        self._lock = Lock()
        self.on_renewal: Callable[[], None] = lambda: None

    def current(self) -> str:
        with self._lock:
            if key := self._stored():
                return key
            key = secrets.token_hex(_KEY_BYTES)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._path.write_text(key)
        self.on_renewal()
        return key

    def fits(self, shown: str) -> bool:
        return compare_digest(shown.encode(errors="replace"), self.current().encode())

    def _stored(self) -> str | None:
        try:
            key = self._path.read_text("ascii", "ignore").strip()
        except FileNotFoundError:
            return None
        return key if len(key) >= 2 * _KEY_BYTES and key.isalnum() else None
