"""Files that hold the user's own data: replaced whole or not at all, by one process at a time."""

import os
from collections.abc import Callable
from pathlib import Path

from webken.model.errors import Error
from webken.store.paths import make_private_folder

_LOCK_SECONDS = 30

Stamp = tuple[int, int, int, int] | None


def stamp(path: Path) -> Stamp:
    """Differs whenever the file has been replaced or edited. None when there is no file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def rewrite(path: Path, change: Callable[[], str], *, mode: int = 0o600) -> None:
    """Replace the file with what `change` returns. It runs under the lock, so what it reads is current."""
    from filelock import FileLock

    # Dotfile managers link settings into place: write through the link, not over it.
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        make_private_folder(path.parent)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS, mode=0o600):
            text = change()
            try:
                with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                    file.write(text.encode())
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(
            "cannot_write", f"Could not write {path}: {error.strerror or error}.", "The file is as it was."
        ) from error
