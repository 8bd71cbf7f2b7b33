"""Asking the user in the middle of a call, on both kinds of MCP revision.

The older ones let the server send a question. The stateless one has the client repeat the call with the answer, so
the work waits in a task of its own, and the repeated call picks it up: no step runs twice.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from webken.model.caller import Caller, Question

Request = ServerRequestContext[Any, Any]
Work = Callable[[Caller], Coroutine[Any, Any, types.CallToolResult]]

_FIELD = "choice"
_INPUT = "approval"
_ABANDONED_AFTER = 900
_PARALLEL_WITHIN = 2.0


class Calls:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[_Resumable, asyncio.TimerHandle]] = {}
        self._batch = self._last_call = 0.0

    async def run(
        self, request: Request, params: types.CallToolRequestParams, caller: Caller, work: Work
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.request_state is not None:
            return await self._resume(params.request_state, params)
        if not (caller.may_use.grants and _can_show_forms(request)):
            return await work(caller)
        if request.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return await self._advance(_Resumable(params, replace(caller, batch=self._join_batch()), work))

        async def ask(question: Question) -> str | None:
            try:
                return _choice(await request.session.elicit_form(question.text, _form(question), request.request_id))
            except (MCPError, ValueError):
                return None

        return await work(replace(caller, ask=ask))

    def _join_batch(self) -> float:
        """A client that cancels a form tells us nothing, so a later call must not wait on that form."""
        now = time.monotonic()
        if now - self._last_call > _PARALLEL_WITHIN:
            self._batch = now
        self._last_call = now
        return self._batch

    async def _resume(
        self, state: str, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        # The state is unguessable, works once, and only for the call that it was issued for.
        if state not in self._waiting or self._waiting[state][0].call != (params.name, params.arguments):
            text = "That approval is unknown or has expired, so nothing was granted. Make the call again."
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        resumable, expiry = self._waiting.pop(state)
        expiry.cancel()
        resumable.answer(_choice((params.input_responses or {}).get(_INPUT)))
        return await self._advance(resumable)

    async def _advance(self, resumable: "_Resumable") -> types.CallToolResult | types.InputRequiredResult:
        outcome = await resumable.next()
        if not isinstance(outcome, Question):
            return outcome
        state = secrets.token_urlsafe(24)
        expiry = asyncio.get_running_loop().call_later(_ABANDONED_AFTER, lambda: self._waiting.pop(state)[0].cancel())
        self._waiting[state] = (resumable, expiry)
        form = types.ElicitRequestFormParams(message=outcome.text, requested_schema=_form(outcome))
        return types.InputRequiredResult(input_requests={_INPUT: types.ElicitRequest(params=form)}, request_state=state)


class _Resumable:
    """A call that stops at each question until its answer arrives."""

    def __init__(self, params: types.CallToolRequestParams, caller: Caller, work: Work) -> None:
        self.call = (params.name, params.arguments)
        self._questions: asyncio.Queue[tuple[Question, asyncio.Future[str | None]] | None] = asyncio.Queue()
        self._asked: asyncio.Future[str | None] | None = None
        self._task = asyncio.create_task(work(replace(caller, ask=self._ask)))
        self._task.add_done_callback(lambda _: self._questions.put_nowait(None))

    async def next(self) -> Question | types.CallToolResult:
        try:
            while waiting := await self._questions.get():
                question, self._asked = waiting
                if not self._asked.done():
                    return question
        except asyncio.CancelledError:
            self.cancel()
            raise
        return self._task.result()

    def answer(self, choice: str | None) -> None:
        if self._asked and not self._asked.done():
            self._asked.set_result(choice)

    def cancel(self) -> None:
        self._task.cancel()

    async def _ask(self, question: Question) -> str | None:
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._questions.put_nowait((question, answer))
        return await answer


def _can_show_forms(request: Request) -> bool:
    capabilities = request.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _form(question: Question) -> dict[str, Any]:
    """The field is required and has no default: some clients accept by themselves a form that needs no input."""
    field = {
        "type": "string",
        "title": "Your choice",
        "enum": [*question.choices],
        "enumNames": [*question.choices.values()],
    }
    return {"type": "object", "properties": {_FIELD: field}, "required": [_FIELD]}


def _choice(response: object) -> str | None:
    if not isinstance(response, types.ElicitResult) or response.action != "accept":
        return None
    choice = (response.content or {}).get(_FIELD)
    return choice if isinstance(choice, str) else None
