"""Starting, listing and calling sessions, for the commands that have time to import more than the client does."""

import os
import pickle
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webken.faces.shell import client
from webken.model.errors import Error
from webken.model.text import Quote, shorten
from webken.store.paths import make_private_folder

if TYPE_CHECKING:
    from webken.faces.shell.client import Message

_TRIES = 3
_WAITING_CLIENTS = 128


def request(name: str, message: "Message", *, start: bool = True) -> "Message | None":
    """The session's reply. None if it is not open and was not to be started."""
    if sys.platform == "win32":
        raise Error("unsupported", "Lasting sessions work on Linux and macOS only.", "Use `webken browse --steps`.")
    if not re.fullmatch(rf"[\w.-]{{1,{client.LONGEST_NAME}}}", name):
        remedy = f"Use up to {client.LONGEST_NAME} letters, digits and . _ -"
        raise Error("bad_arguments", f"{shorten(name, 100)!r} cannot be a session's name.", remedy)
    path = client.socket_path(name)
    for _ in range(_TRIES):
        connection = client.connect(path) or (_start(path, name) if start else None)
        if connection is None and not start:
            return None
        if connection and (reply := client.exchange(connection, message)):
            return reply
    said = Path(f"{path}.log").read_text(errors="replace")[-1500:] if Path(f"{path}.log").exists() else ""
    quote = Quote("its log", said) if said else None
    raise Error("browser_failed", "The session's process ended as it started.", "Run: webken doctor", quote=quote)


def value_from(name: str, message: "Message", *, start: bool = True) -> Any:
    """What the session returns, or raises, for a request that is answered with an object."""
    reply = request(name, message, start=start)
    if reply is None:
        raise Error("no_page", f"No session `{name}` is open in this project.", "`webken do` lists the open ones.")
    if reply[0] == "print":
        sys.exit(client.print_reply(reply))
    # Safe to unpickle: only this user's processes can reach the socket.
    if isinstance(value := pickle.loads(reply[1]), Error):
        raise value
    return value


def open_sessions() -> Iterator[tuple[str, str, str]]:
    """The name, project and page of each."""
    if sys.platform == "win32":
        return
    prefix = Path(client.socket_prefix())
    for path in sorted(prefix.parent.glob(f"{prefix.name}-*")):
        connection = client.connect(str(path)) if path.is_socket() else None
        if connection and (reply := client.exchange(connection, ("describe",))):
            yield reply[1:]


@contextmanager
def starting_or_ending() -> Iterator[None]:
    """Held while a socket is made or removed, so that commands which start together share one session."""
    if sys.platform == "win32":
        raise NotImplementedError
    import fcntl

    folder = os.open(client.socket_folder(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _start(path: str, name: str) -> Any:
    """The socket listens before its process exists, so nobody has to poll for it."""
    if sys.platform == "win32":
        raise NotImplementedError
    folder = Path(path).parent
    try:
        if not client.is_ours_alone(str(make_private_folder(folder))):
            remedy = "Remove it, or set WEBKEN_HOME to a short path of your own."
            raise Error("bad_mode", f"{folder} is not a folder that only you can enter.", remedy)
        with starting_or_ending():
            if connection := client.connect(path):
                return connection
            Path(path).unlink(missing_ok=True)
            with socket.socket(socket.AF_UNIX) as listener, Path(f"{path}.log").open("wb") as log:
                listener.bind(path)
                listener.listen(_WAITING_CLIENTS)
                # -P keeps the project's own files off the import path.
                command = [sys.executable, "-P", "-m", "webken.faces.shell.server", name, str(listener.fileno())]
                streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
                subprocess.Popen(command, pass_fds=[listener.fileno()], start_new_session=True, **streams)
                return client.connect(path)
    except OSError as error:
        message = f"A session could not be started in {folder}: {error.strerror or error}."
        raise Error("cannot_listen", message, "Set WEBKEN_HOME to a short path that you can write to.") from None
