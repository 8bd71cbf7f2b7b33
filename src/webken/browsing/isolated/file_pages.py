"""What a `file:` page may load from the disk."""

from collections.abc import Collection
from pathlib import Path

from webken.policy.local_files import may_read_unasked

_ASSETS = ("Stylesheet", "Script", "Image", "Font", "Media")


def may_load(file: Path, kind: str, page: Path | None, approved: Collection[Path], cwd: Path, home: Path) -> bool:
    """Paths are real. A document needs approval; its assets must lie under its own folder or the working folder."""
    if file in approved and (kind == "Document" or page in approved):
        return True
    if page is None or page not in approved or kind not in _ASSETS:
        return False
    return any(may_read_unasked(file, folder, home, documents_only=False) for folder in (page.parent, cwd))
