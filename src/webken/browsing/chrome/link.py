"""A session's socket, and requests to the extension through whichever native host reaches it first."""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

from webken.browsing.chrome import installing
from webken.browsing.chrome.host import LONGEST_LINE
from webken.browsing.profile import CdpError, Json
from webken.extract.decoding import load_json
from webken.model.errors import Error
from webken.store.paths import make_private_folder

CONNECT_SECONDS = 5.0
# macOS allows 104 bytes, with the final zero.
_LONGEST_PATH = 103
_RELOAD = "The user can reload webken in chrome://extensions; `webken chrome` tests each link."


def cancelled_error() -> Error:
    message = "The user took control back from every session, with Cancel on Chrome's debugging bar."
    return Error("cancelled_by_user", message, "Only they can give it back, by clicking webken's icon in Chrome.")


class Link:
    def __init__(self, session_id: str, on_event: Callable[[Json], None], on_loss: Callable[[], None]) -> None:
        self.browser = ""
        """The name of the one that is connected."""
        self._label = blake2b(session_id.encode(errors="replace"), digest_size=6).hexdigest()
        self._on_event, self._on_loss = on_event, on_loss
        self._path: Path | None = None
        self._server: asyncio.Server | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._reading: asyncio.Task[None] | None = None
        self._reached = asyncio.Event()
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[Json]] = {}

    async def connect(self, seconds: float) -> None:
        if self.browser:
            return
        if not installing.launcher().exists():
            raise Error("no_chrome", "webken is not set up in the user's Chrome.", "The user can run: webken chrome")
        if not (self._path and self._path.exists()):
            await self._listen()
        try:
            async with asyncio.timeout(seconds):
                await self._reached.wait()
                hello = await self.request("hello")
        except (TimeoutError, CdpError):
            raise Error(
                "no_chrome", "The Chrome extension is not connected.", f"Chrome must be open. {_RELOAD}"
            ) from None
        if hello["version"] != (wanted := installing.extension_manifest()["version"]):
            raise Error("no_chrome", f"The Chrome extension is not version {wanted}, as this webken's is.", _RELOAD)
        self.browser = hello["browser"]

    async def request(self, op: str, **fields: Any) -> Json:
        if not self._writer:
            raise CdpError("Chrome is not connected")
        number = next(self._ids)
        future = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._writer.write(json.dumps({"id": number, "op": op, **fields}).encode() + b"\n")
        try:
            reply: Json = await future
        finally:
            del self._waiting[number]
        return reply

    async def aclose(self) -> None:
        if self._server and self._path:
            self._server.close()
            self._path.unlink(missing_ok=True)
        self._server = self._path = None
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    async def _listen(self) -> None:
        if sys.platform == "win32":
            raise NotImplementedError
        await self.aclose()
        installing.write_launcher()
        folder = make_private_folder(installing.socket_folder())
        folder.chmod(0o700)
        path = folder / f"{self._label}-{os.urandom(2).hex()}.sock"
        if len(os.fsencode(path)) > _LONGEST_PATH:
            raise Error("no_chrome", f"{path} is too long for a socket.", "Set WEBKEN_HOME to a shorter path.")
        # The host removes a socket that does not answer, so it gets its name only once it does.
        unnamed = path.with_suffix(".new")
        self._server = await asyncio.start_unix_server(self._accept, unnamed, limit=LONGEST_LINE)
        unnamed.chmod(0o600)
        self._path = unnamed.rename(path)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._writer:
            writer.close()
            return
        self._writer = writer
        self._reading = asyncio.create_task(self._read(reader))
        self._reading.add_done_callback(lambda task: self._hang_up(writer, is_loss=not task.cancelled()))
        self._reached.set()

    async def _read(self, reader: asyncio.StreamReader) -> None:
        with suppress(OSError, ValueError):
            while line := await reader.readline():
                self._receive(load_json(line.decode()))

    def _receive(self, message: Json) -> None:
        if "event" in message:
            self._on_event(message)
        elif (future := self._waiting.get(message["id"])) and not future.done():
            if "result" in message:
                future.set_result(message["result"])
            else:
                future.set_exception(cancelled_error() if "cancelled" in message else CdpError(message["error"]))

    def _hang_up(self, writer: asyncio.StreamWriter, *, is_loss: bool) -> None:
        writer.close()
        self._writer, self.browser = None, ""
        self._reached.clear()
        if is_loss:
            self._on_loss()
        for future in self._waiting.values():
            if not future.done():
                future.set_exception(CdpError("Chrome is not connected"))
