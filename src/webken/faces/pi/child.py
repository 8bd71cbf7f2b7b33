"""One pi session's calls, as lines of JSON on stdin and stdout. pi/child.ts is the other end."""

import asyncio
import os
import re
import signal
import threading
import traceback
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from webken.extract.decoding import load_json
from webken.faces.offering import find_offer, offered_tools, program_name
from webken.faces.pi.commands import COMMANDS
from webken.faces.pi.declarations import declarations
from webken.model.caller import Caller, Question
from webken.model.errors import Error
from webken.model.text import Call, printable, spell_as_tool_call
from webken.policy.targets import urls_in
from webken.policy.urls import try_url
from webken.session import Session
from webken.store.settings_file import load_settings

Json = dict[str, Any]
_STATUS_SECONDS = 2
# pi pastes the files that a message names into it, and the user did not type those.
_PASTED_FILE = re.compile(r"<file name=.*</file>", re.DOTALL)


class Child:
    def __init__(self) -> None:
        self._session: Session | None = None
        self._typed: frozenset[str] = frozenset()
        self._running: dict[int, asyncio.Task[None]] = {}
        self._questions: dict[int, asyncio.Future[int | None]] = {}
        self._numbers = count(1)
        self._status: Json = {"label": "", "open": 0}
        self._has_browsed = False
        self._program = program_name()
        # Whatever else a library prints must not land among the messages.
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    async def serve(self) -> None:
        """Until stdin closes or a signal comes."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def read() -> None:
            with open(0, "rb", closefd=False) as lines, suppress(RuntimeError):
                for line in lines:
                    loop.call_soon_threadsafe(self._receive, load_json(line.decode()))
                loop.call_soon_threadsafe(ended.set)

        threading.Thread(target=read, daemon=True).start()
        with suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, ended.set)
            # Ctrl-C in pi's terminal is for pi.
            loop.add_signal_handler(signal.SIGINT, lambda: None)
        while not ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), _STATUS_SECONDS)
            # The browser also closes by itself.
            self._publish_status()
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)
        if self._session:
            await self._session.aclose()

    def _receive(self, message: Json) -> None:
        number = message["id"]
        if message["op"] == "answer":
            if (question := self._questions.get(number)) and not question.done():
                question.set_result(message.get("choice"))
        elif message["op"] == "cancel":
            if task := self._running.get(number):
                task.cancel()
        else:
            self._running[number] = asyncio.create_task(self._answer(message))
            self._running[number].add_done_callback(lambda _: self._running.pop(number))

    async def _answer(self, request: Json) -> None:
        reply: Json
        try:
            reply = {"result": await self._carry_out(request)}
        except Error as error:
            reply = {"error": error.explain()}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"webken failed unexpectedly: {type(error).__name__}."}
        self._publish_status()
        self._send({"id": request["id"], **reply})

    async def _carry_out(self, request: Json) -> object:
        typed = (url.href for text in request["said"] for url in urls_in(_PASTED_FILE.sub("", text)))
        self._typed = self._typed.union(typed)
        if request["op"] == "declarations":
            return declarations(load_settings(Path(request["cwd"]).resolve()))
        session = self._session = self._session or Session(cwd=request["cwd"], id=request["session"])
        session.resources.name = request.get("name") or session.resources.cwd.name
        if request["op"] == "end_turn":
            from webken.browsing.browsers import Browsers

            await session.resources.shared(Browsers).end_turn()
            return None
        caller = self._caller(request)
        if request["op"] == "command":
            return printable(await COMMANDS[request["command"]](session, caller, request["words"]))
        offer = find_offer(offered_tools(load_settings(session.resources.cwd)), request["tool"])
        self._has_browsed |= offer.stands_on == "web_browser"
        result = await offer.run(session, request["arguments"], caller)
        images = [{"type": "image", "data": image.data, "mimeType": image.media_type} for image in result.images]
        content = [{"type": "text", "text": result.text}, *images]
        reply = {"content": content, "isError": result.failed, "details": result.data if offer.has_details else {}}
        return reply | {"structuredContent": result.data} if offer.output else reply

    def _caller(self, request: Json) -> Caller:
        async def ask(question: Question) -> str | None:
            number = next(self._numbers)
            answer = self._questions[number] = asyncio.get_running_loop().create_future()
            options = list(map(printable, question.choices.values()))
            self._send({"id": request["id"], "ask": {"id": number, "title": question.text, "options": options}})
            try:
                choice = await answer
            finally:
                del self._questions[number]
            return dict(enumerate(question.choices)).get(-1 if choice is None else choice)

        def spell(call: Call) -> str:
            return spell_as_tool_call(call._replace(tool=request["names"].get(call.tool, call.tool)))

        return Caller(
            spell=spell,
            names={ours: its for ours, its in request["names"].items() if ours != its} | self._program,
            mode="ask",
            keeps_files=True,
            typed=self._typed,
            forwards=True,
            ask=ask if request["canAsk"] else None,
            progress=lambda text: self._send({"id": request["id"], "progress": printable(text)}),
            stop_turn=lambda: self._send({"stop": True}),
        )

    def _publish_status(self) -> None:
        if not (self._session and self._has_browsed):
            return
        from webken.browsing.browsers import Browsers

        status = self._session.resources.shared(Browsers).status()
        url = try_url(status.url or "")
        label = "local file" if url and url.scheme == "file" else (url and url.host) or "ready"
        if (current := {"label": label if status.open else "", "open": int(status.open)}) != self._status:
            self._status = current
            self._send({"browser": current})

    def _send(self, message: Json) -> None:
        with suppress(BrokenPipeError):
            self._output.write(msgspec.json.encode(message) + b"\n")
            self._output.flush()


def serve() -> None:
    asyncio.run(Child().serve())
