"""The files of a Debian package, without installing it."""

import subprocess
from pathlib import Path


def unpacked(package: str, folder: Path) -> Path:
    if not (folder / package).exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "--extract", next(folder.glob(f"{package}_*.deb")), folder / package], check=True)
    return folder / package
