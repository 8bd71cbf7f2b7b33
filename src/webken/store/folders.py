"""A folder of databases that together stay within a size."""

from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

SUFFIX = ".sqlite"


def database_path(folder: Path, key: str) -> Path:
    return folder / (blake2b(key.encode(errors="replace"), digest_size=10).hexdigest() + SUFFIX)


def make_room(kept: Path, max_bytes: int) -> None:
    """Delete this database's neighbours, longest unused first, until all of them fit."""
    with suppress(OSError):
        databases = {path: path.stat() for path in kept.parent.glob(f"*{SUFFIX}")}
        total = sum(status.st_size for status in databases.values())
        for path in sorted(databases, key=lambda path: databases[path].st_mtime):
            if total > max_bytes and path != kept:
                total -= databases[path].st_size
                for suffix in ("", "-wal", "-shm"):
                    Path(f"{path}{suffix}").unlink(missing_ok=True)
