"""The files that results name: private, bounded, removed with the session and swept after a crash."""

import os
import shutil
import threading
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from webken.model.errors import Error
from webken.store.paths import make_private_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

SESSIONS_FOLDER = "sessions"
MAX_FILES = 500
MAX_BYTES = 256 * 2**20
KEPT_SECONDS = 86_400


class OutputFiles:
    def __init__(self, cache_folder: Path, *, keep: bool = False) -> None:
        """With `keep`, what is named outlives the session by a day: the command line ends before its reader looks."""
        self.keeps = keep
        name = os.urandom(6).hex()
        self._sessions, self._kept = cache_folder / SESSIONS_FOLDER, cache_folder / "kept"
        self._scratch = self._sessions / name
        self._lasting = self._kept / name
        self._named = self._lasting if keep else self._scratch
        self._lock: BaseFileLock | None = None
        self._sizes: dict[Path, int] = {}
        self._turn = threading.Lock()

    def write(self, data: bytes | str, suffix: str, *, keep: bool = False) -> Path:
        """The same content gets the same file, so asking again for a long page writes nothing."""
        content = data.encode(errors="replace") if isinstance(data, str) else data
        path = (self._lasting if keep else self._named) / (blake2b(content, digest_size=6).hexdigest() + suffix)
        with self._turn:
            self._write(path, content)
            # What was promised for a day stays, however much follows it.
            if path.parent == self._lasting:
                del self._sizes[path]
            else:
                self._drop_oldest()
        return path

    def _write(self, path: Path, content: bytes) -> None:
        try:
            self._make(path.parent)
            self._sizes.pop(path, None)
            if not path.is_file() or path.stat().st_size != len(content):
                path.touch(mode=0o600)
                path.write_bytes(content)
        except OSError as error:
            with suppress(OSError):
                path.unlink()
            raise Error(
                "cannot_write", f"Could not write {path}: {error.strerror}.", "Free some disk space."
            ) from error
        self._sizes[path] = len(content)

    def _drop_oldest(self) -> None:
        while len(self._sizes) > 1 and (len(self._sizes) > MAX_FILES or sum(self._sizes.values()) > MAX_BYTES):
            oldest = next(iter(self._sizes))
            del self._sizes[oldest]
            oldest.unlink(missing_ok=True)

    def folder(self, name: str) -> Path:
        """For what a result names, such as a clone or downloads."""
        return self._make(self._named / name)

    def scratch(self, name: str) -> Path:
        """For what no result names, such as a browser profile. Always removed with the session."""
        return self._make(self._scratch / name)

    def close(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        if self._lock:
            self._lock.release()
            Path(self._lock.lock_file).unlink(missing_ok=True)
            self._lock = None

    def sweep(self) -> None:
        """Remove what crashed sessions left, and kept files that are old."""
        for folder in self._kept.glob("*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)
        for folder in self._sessions.glob("*/"):
            # The system releases the lock of a process that died, however it died.
            with suppress(OSError), _lock_of(folder) as lock:
                shutil.rmtree(folder, ignore_errors=True)
                Path(lock.lock_file).unlink()

    def _make(self, folder: Path) -> Path:
        if folder.is_relative_to(self._scratch) and not (self._lock and self._scratch.is_dir()):
            self.close()
            make_private_folder(self._sessions)
            self._lock = _lock_of(self._scratch)
            self._lock.acquire()
        make_private_folder(folder)
        if folder.is_relative_to(self._kept):
            # The day counts from the last time that anything in it was named.
            os.utime(self._lasting)
        return folder


def _lock_of(folder: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(folder.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)
