"""The background process of one session. It runs one command at a time, each as its own caller."""

import asyncio
import marshal
import os
import pickle
import signal
import socket
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from webken.browsing.browsers import Browsers
from webken.browsing.isolated.profile import IsolatedProfile
from webken.browsing.steps import Status
from webken.faces.cli import do, terminal
from webken.faces.cli.tool_calls import command_line_caller, typed_targets
from webken.faces.shell import client
from webken.faces.shell.sessions import starting_or_ending
from webken.model.caller import Caller, Question
from webken.model.errors import Error
from webken.model.result import Result
from webken.model.text import printable
from webken.net.network import Network
from webken.policy.redact import redact_url
from webken.session import Session
from webken.store.projects import project_of
from webken.store.settings import Settings

assert sys.platform != "win32"

if TYPE_CHECKING:
    from webken.faces.shell.client import Message

_WATCH_SECONDS = 2


class Peer:
    """One command's connection."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._answers: asyncio.Queue[str | None] = asyncio.Queue()
        self._asking = asyncio.Lock()

    def send(self, *message: Any) -> None:
        self._writer.write(client.framed(message))

    async def receive(self) -> "Message":
        size = int.from_bytes(await self._reader.readexactly(4))
        message: Message = marshal.loads(await self._reader.readexactly(size))
        return message

    async def ask(self, question: Question) -> str | None:
        async with self._asking:
            self.send("ask", asdict(question))
            return await self._answers.get()

    async def hung_up(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._answers.put_nowait((await self.receive())[1])


class Server:
    def __init__(self, name: str, listener: socket.socket) -> None:
        self._name, self._listener, self._path = name, listener, Path(listener.getsockname())
        self._project = project_of(str(Path.cwd()))
        self._installation = client.installation()
        self._session = Session(keep_files=True)
        self._profile = "isolated"
        self._was_used = False
        self._typed: frozenset[str] = frozenset()
        """A loopback URL that the user typed is a grant for the whole session."""
        self._turn = asyncio.Lock()
        self._commands: set[asyncio.Task[Any]] = set()
        self._peers: set[asyncio.Task[None]] = set()
        self._idle_at = monotonic() + Settings().browser_idle
        self._socket_id = self._path.stat().st_ino
        self._ended = asyncio.Event()

    async def serve(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._abort)
        self._server = await asyncio.start_unix_server(self._accept, sock=self._listener)
        while not self._ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _WATCH_SECONDS)
            if not self._commands and (monotonic() > self._idle_at or self._is_outdated()):
                self._end()
        async with self._turn:
            await self._session.aclose()
        if self._peers:
            await asyncio.wait(self._peers, timeout=_WATCH_SECONDS)

    def _is_outdated(self) -> bool:
        try:
            return client.installation() != self._installation or self._path.stat().st_ino != self._socket_id
        except OSError:
            return True

    def _abort(self) -> None:
        self._end()
        for command in self._commands:
            command.cancel()

    def _end(self) -> None:
        """Commands that have not begun are hung up on, and start a new session."""
        if self._ended.is_set():
            return
        self._ended.set()
        with suppress(OSError), starting_or_ending():
            if self._path.stat().st_ino == self._socket_id:
                self._path.unlink()
                Path(f"{self._path}.log").unlink()
        self._server.close()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        attending = asyncio.create_task(self._attend(reader, writer))
        self._peers.add(attending)
        attending.add_done_callback(self._peers.discard)

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = Peer(reader, writer)
        with suppress(EOFError, OSError):
            installation, cwd, variables, can_ask, request = await peer.receive()
            if request[0] == "describe":
                peer.send("session", self._name, self._project, redact_url(self._status().url or ""))
            elif installation != self._installation:
                self._end()
            else:
                command = asyncio.create_task(self._take_turn(peer, cwd, variables, can_ask, request))
                self._commands.add(command)
                command.add_done_callback(self._commands.discard)
                # Ctrl-C in the client stops its step.
                hung_up = asyncio.create_task(peer.hung_up())
                await asyncio.wait([command, hung_up], return_when=asyncio.FIRST_COMPLETED)
                command.cancel()
                hung_up.cancel()
        writer.close()
        with suppress(OSError):
            await writer.wait_closed()

    def _status(self) -> Status:
        return self._session.resources.shared(Browsers).status(self._profile)

    async def _take_turn(
        self, peer: Peer, cwd: str, variables: Mapping[str, str], can_ask: bool, request: "Message"
    ) -> None:
        async with self._turn:
            if self._ended.is_set():
                return
            peer.send("begun")
            try:
                self._become(cwd, variables)
                reply = await self._answer(request, Caller(ask=peer.ask if can_ask else None))
            except Error as error:
                is_step = request[0] in ("do", "order")
                reply = do.failure(error, self._name) if is_step else ("value", pickle.dumps(error))
            except Exception:
                reply = "print", "", printable(traceback.format_exc()), 1
            # A session whose first command failed with no page open holds nothing.
            if len(self._commands) == 1 and not (self._was_used or self._status().open):
                self._end()
            peer.send(*reply)

    def _become(self, cwd: str, variables: Mapping[str, str]) -> None:
        """Take on the command's folder and variables, from which its settings, proxies and grants follow."""
        if variables != os.environ:
            os.environ.clear()
            os.environ.update(variables)
            self._session.resources.network = Network()
        os.chdir(cwd)
        self._session.resources.cwd = Path(cwd).resolve()

    async def _answer(self, request: "Message", asker: Caller) -> "Message":
        if request[0] == "site data":
            return "value", pickle.dumps(await self._session.resources.shared(IsolatedProfile).site_data())
        if request[0] == "call":
            _, tool, arguments, typed, unbounded = request
            return "value", pickle.dumps(await self._call(tool, arguments, typed, asker, unbounded=unbounded))
        order = do.parse(request[1]) if request[0] == "do" else do.Order(*request[1])
        if order is None or order.session != self._name:
            return ("unparsed",)
        result = await self._call("web_browser", order.arguments, [*typed_targets(order.arguments)], asker)
        if order.action == "close":
            self._end()
            await self._session.aclose()
        return do.outcome(result, order)

    async def _call(
        self, tool: str, arguments: dict[str, Any], typed: list[str], asker: Caller, *, unbounded: bool = False
    ) -> Result[Any]:
        if tool == "web_browser":
            self._profile = arguments.get("profile") or self._profile
            arguments = arguments | {"profile": None if self._profile == "isolated" else self._profile}
        caller = command_line_caller(typed, unbounded=unbounded)
        self._typed |= caller.typed
        caller = replace(
            caller, typed=self._typed, ask=asker.ask, progress=asker.progress, spell=terminal.speller_for(self._name)
        )
        try:
            result = await self._session.call(tool, arguments, caller=caller)
        finally:
            self._idle_at = monotonic() + self._session.context().settings.browser_idle
        self._was_used = True
        return result


async def _main(name: str, descriptor: str) -> None:
    os.set_inheritable(int(descriptor), False)
    await Server(name, socket.socket(fileno=int(descriptor))).serve()


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
