"""Which project a folder belongs to. `webken do` imports this, so it uses `os` alone."""

import os


def project_of(folder: str) -> str:
    """The root of the git work tree that holds this folder, or else the folder. A home that is one does not count."""
    folder, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    above = folder
    while above not in (home, os.path.dirname(above)):
        if os.path.exists(os.path.join(above, ".git")):
            return above
        above = os.path.dirname(above)
    return folder
