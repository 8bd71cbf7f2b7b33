"""Where webken's files live."""

import os
from pathlib import Path


def config_folder() -> Path:
    """The user's own data: settings and grants."""
    if home := os.environ.get("WEBKEN_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    return platformdirs.user_config_path("webken", appauthor=False)


def cache_folder() -> Path:
    """What can be deleted at any time."""
    if os.environ.get("WEBKEN_HOME"):
        return config_folder() / "cache"
    import platformdirs

    return platformdirs.user_cache_path("webken", appauthor=False)


def make_private_folder(folder: Path) -> Path:
    """Like `mkdir -p`, with every new level closed to other users."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
