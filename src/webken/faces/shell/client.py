"""Talking to a session's background process, over a Unix socket in a folder that only this user can enter.

An agent runs this for every step, so it imports nothing that the interpreter has not built in or already loaded.
A message is a tuple whose first item names it, marshalled, after four bytes of length.
"""

import _blake2
import _socket
import marshal
import os
import stat
import sys

import webken
from webken.store.projects import project_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = tuple[Any, ...]

DEFAULT_SESSION = "default"
LONGEST_NAME = 32
_LONGEST_FOLDER = 48
"""A socket's whole path has room for about a hundred bytes."""


def run_in_open_session(arguments: list[str]) -> None:
    """`webken do`, if its session is open. Exits, or returns when the full command line must take over."""
    try:
        connection = connect(socket_path(session_named_in(arguments)))
        reply = connection and exchange(connection, ("do", arguments))
    except OSError:
        return
    except KeyboardInterrupt:
        sys.exit(130)
    if reply and reply[0] == "print":
        os._exit(print_reply(reply))


def print_reply(reply: "Message") -> int:
    """Returns the exit code."""
    _, out, err, code = reply
    try:
        for stream, text in ((sys.stderr, err), (sys.stdout, out)):
            stream.buffer.write(text.encode(errors="replace"))
            stream.flush()
    except BrokenPipeError:
        return 1
    return int(code)


def session_named_in(arguments: list[str]) -> str:
    """A quick guess, which the session checks."""
    name = DEFAULT_SESSION
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word == "--":
            break
        if word == "--session":
            name = following
        elif word.startswith("--session="):
            name = word.removeprefix("--session=")
    return name


def socket_folder() -> str:
    if sys.platform == "win32":
        raise NotImplementedError
    home = os.environ.get("WEBKEN_HOME")
    folder = os.path.abspath(os.path.join(os.path.expanduser(home), "sessions")) if home else ""
    # Not TMPDIR, which differs between the shells of one user.
    return folder if 0 < len(os.fsencode(folder)) <= _LONGEST_FOLDER else f"/tmp/webken-{os.getuid()}"


def socket_prefix() -> str:
    """What the sockets of this user's data have in common."""
    home = os.environ.get("WEBKEN_HOME") or os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    return os.path.join(socket_folder(), _digest(os.path.abspath(os.path.expanduser(home))))


def socket_path(name: str) -> str:
    return f"{socket_prefix()}-{_digest(project_of(os.getcwd()))}-{_digest(name)}"


def _digest(text: str) -> str:
    return _blake2.blake2s(os.fsencode(text), digest_size=7).hexdigest()


def is_ours_alone(folder: str) -> bool:
    if sys.platform == "win32":
        raise NotImplementedError
    status = os.lstat(folder)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077


def installation() -> str:
    """Differs after an upgrade."""
    return f"{webken.__version__} {webken.__file__} {os.stat(webken.__file__).st_mtime_ns}"


def connect(path: str) -> _socket.socket | None:
    """None if no session listens there."""
    if sys.platform == "win32":
        raise NotImplementedError
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        if is_ours_alone(os.path.dirname(path)):
            connection.connect(path)
            return connection
    except (FileNotFoundError, ConnectionRefusedError):
        pass
    connection.close()
    return None


def exchange(connection: _socket.socket, request: "Message") -> "Message | None":
    """The last reply to a request. None if the session ended before it began on it, so that it can be sent again."""
    has_begun = False
    try:
        can_ask = os.isatty(0) and os.isatty(2)
        connection.sendall(framed((installation(), os.getcwd(), dict(os.environ), can_ask, request)))
        while True:
            reply: Message = marshal.loads(_receive(connection, int.from_bytes(_receive(connection, 4))))
            if reply[0] == "begun":
                has_begun = True
            elif reply[0] == "ask":
                connection.sendall(framed(("answer", _ask(reply[1]))))
            else:
                return reply
    except ConnectionError:
        if has_begun:
            return "print", "", "webken: The session's process ended during this step, and its browser with it.\n", 1
        return None
    finally:
        connection.close()


def framed(message: "Message") -> bytes:
    encoded = marshal.dumps(message)
    return len(encoded).to_bytes(4) + encoded


def _receive(connection: _socket.socket, size: int) -> bytes:
    received = bytearray()
    while len(received) < size:
        if not (chunk := connection.recv(size - len(received))):
            raise ConnectionResetError
        received += chunk
    return bytes(received)


def _ask(fields: "dict[str, Any]") -> str | None:
    from webken.faces.cli import terminal
    from webken.model.caller import Question

    return terminal.prompt(Question(**fields))
