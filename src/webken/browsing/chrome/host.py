"""The native host. Chrome starts it for the extension, and it relays between that and every session's socket.

It runs as a script with the standard library alone: host.py SOCKET_FOLDER
"""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

LONGEST_LINE = 128 * 2**20
# Chrome drops the connection at a message of over 1 MB. Escaping can double a piece.
_PIECE = 400_000
_POLL_SECONDS = 0.1
_REFUSED_SECONDS = 1


class Host:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sessions: dict[str, asyncio.StreamWriter] = {}
        self._serving: dict[Path, asyncio.Task[None]] = {}

    async def run(self) -> None:
        """Until Chrome closes our input."""
        chrome = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(chrome), sys.stdin)
        finding = asyncio.create_task(self._find_sessions())
        with suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await chrome.readexactly(4), sys.byteorder)
                frame = json.loads(await chrome.readexactly(size))
                if session := self._sessions.get(frame["session"]):
                    session.write(json.dumps(frame["message"]).encode() + b"\n")
        finding.cancel()

    async def _find_sessions(self) -> None:
        while True:
            self._serving = {path: task for path, task in self._serving.items() if not task.done()}
            for path in set(self._folder.glob("*.sock")) - self._serving.keys():
                self._serving[path] = asyncio.create_task(self._serve(path))
            await asyncio.sleep(_POLL_SECONDS)

    async def _serve(self, path: Path) -> None:
        if sys.platform == "win32":
            raise NotImplementedError
        try:
            reader, writer = await asyncio.open_unix_connection(path, limit=LONGEST_LINE)
        except OSError as error:
            if isinstance(error, ConnectionRefusedError):
                path.unlink(missing_ok=True)
            return
        # The label is the socket's name, never a message's word. Its first part stays when a session resumes.
        resumable = path.stem.partition("-")[0]
        label = path.stem if resumable in self._sessions else resumable
        self._sessions[label] = writer
        with suppress(OSError, ValueError):
            while line := await reader.readline():
                _to_chrome({"session": label, "message": json.loads(line)})
        del self._sessions[label]
        writer.close()
        _to_chrome({"session": label})
        # A session that another browser holds hangs up at once.
        await asyncio.sleep(_REFUSED_SECONDS)


def _to_chrome(frame: dict[str, Any]) -> None:
    text = json.dumps(frame)
    starts = range(0, len(text), _PIECE)
    pieces = (json.dumps({"piece": text[at : at + _PIECE], "last": at == starts[-1]}) for at in starts)
    for message in [text] if len(starts) == 1 else pieces:
        sys.stdout.buffer.write(len(message).to_bytes(4, sys.byteorder) + message.encode())
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    asyncio.run(Host(Path(sys.argv[1])).run())
