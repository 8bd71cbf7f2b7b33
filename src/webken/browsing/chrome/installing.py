"""Telling browsers where the native host is."""

import base64
import hashlib
import json
import os
import shlex
import sys
from functools import cache
from pathlib import Path
from typing import Any

from webken.model.errors import Error
from webken.store import paths, userdata

EXTENSION = Path(__file__).with_name("extension")
_HOST_NAME = "dev.webken.host"
_LINUX_FOLDERS = ("google-chrome", "google-chrome-beta", "chromium", "BraveSoftware/Brave-Browser")
_MAC_FOLDERS = ("Google/Chrome", "Google/Chrome Beta", "Chromium", "BraveSoftware/Brave-Browser")


@cache
def extension_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((EXTENSION / "manifest.json").read_bytes())
    return manifest


def extension_id() -> str:
    """Chrome derives it from the manifest's key, so it is the same on every machine."""
    digest = hashlib.sha256(base64.b64decode(extension_manifest()["key"])).hexdigest()[:32]
    return digest.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))


def socket_folder() -> Path:
    if sys.platform == "win32":
        raise Error("no_chrome", "The signed-in Chrome works on Linux and macOS only.", "Leave out `profile`.")
    return paths.config_folder() / "chrome"


def launcher() -> Path:
    return socket_folder() / "host"


def browser_folders() -> list[Path]:
    """The user data folders of the browsers that have been run."""
    home = Path.home()
    folders = [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", name) for name in _LINUX_FOLDERS]
    folders += [home / "Library/Application Support" / name for name in _MAC_FOLDERS]
    return [folder for folder in folders if folder.is_dir()]


def write_launcher() -> None:
    """It names this Python, so each session writes it again in case that has moved."""
    command = shlex.join([sys.executable, "-I", "-S", str(Path(__file__).with_name("host.py")), str(socket_folder())])
    script = f"#!/bin/sh\nexec {command}\n"
    if not launcher().exists() or launcher().read_bytes() != script.encode():
        userdata.rewrite(launcher(), lambda: script, mode=0o700)


def install(folder: Path) -> Path:
    write_launcher()
    manifest = {
        "name": _HOST_NAME,
        "description": "Connects the webken extension to your agents' sessions.",
        "path": str(launcher()),
        "type": "stdio",
        "allowed_origins": [f"chrome-extension://{extension_id()}/"],
    }
    path = manifest_in(folder)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise Error("cannot_write", f"Could not write {path}: {error.strerror}.", "Check its permissions.") from None
    return path


def uninstall(folders: list[Path]) -> list[Path]:
    removed = [path for path in (*map(manifest_in, folders), launcher()) if path.exists()]
    for path in removed:
        path.unlink()
    return removed


def manifest_in(folder: Path) -> Path:
    return folder / "NativeMessagingHosts" / f"{_HOST_NAME}.json"
