import asyncio
import subprocess
import sys

import mcp_types as types
import pytest

from support.pages import article
from support.pictures import PNG
from support.server import stdio_client
from support.site import Response, redirect
from support.steps import go
from support.waiting import until

REVISIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


@pytest.fixture(params=REVISIONS)
def mode(request):
    return request.param


async def test_tools_a_prompt_an_image_and_a_client_that_cannot_ask(mode, site, other_site, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW", site.origin)
    async with stdio_client(mode=mode) as client:
        assert client.protocol_version == REVISIONS[mode]
        assert len((await client.list_tools()).tools) == 5
        assert "Research from the source" in (await client.get_prompt("research")).messages[0].content.text
        picture = await client.call_tool("web_fetch", {"url": site.serve("/a", Response(PNG))})
        assert picture.content[1].mime_type == "image/png"
        unknown = await client.call_tool("web_fetch", {"link": "x"})
        assert "unknown argument `link`" in unknown.content[0].text
        refused = await client.call_tool("web_browser", {"steps": [go(other_site.origin)]})
    assert f"webken allow {other_site.origin}" in refused.content[0].text


async def test_an_approval_in_mid_call_runs_no_step_twice(mode, site, other_site):
    asked = []

    async def user(_, params):
        asked.append(params.message)
        assert params.requested_schema["required"] == ["choice"]
        return types.ElicitResult(action="accept", content={"choice": "once"})

    url = site.serve("/", redirect(other_site.serve("/end", article())))
    async with stdio_client(mode=mode, elicitation_callback=user) as client:
        assert "harbour pilot" in (await client.call_tool("web_fetch", {"url": url})).content[0].text
    assert [message.splitlines()[1] for message in asked] == [url, f"{other_site.origin}/end"]
    assert site.paths == ["/"]


async def test_only_an_explicit_choice_grants(mode, site):
    answers = [
        types.ElicitResult(action="decline", content={"choice": "once"}),
        types.ElicitResult(action="cancel"),
        types.ElicitResult(action="accept", content={}),
        types.ElicitResult(action="accept", content={"choice": "forever"}),
    ]

    async def user(*_):
        return answers.pop()

    async with stdio_client(mode=mode, elicitation_callback=user) as client:
        while answers:
            assert (await client.call_tool("web_fetch", {"url": site.origin})).is_error
    assert site.connections == 0


async def test_a_forged_answer_grants_nothing(site):
    yes = {"approval": types.ElicitResult(action="accept", content={"choice": "month"})}
    async with stdio_client() as client:
        for state in (None, "forged"):
            result = await client.call_tool("web_fetch", {"url": site.origin}, input_responses=yes, request_state=state)
            assert result.is_error
    assert site.connections == 0


async def test_cancelling_a_call_stops_its_download(mode, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW", site.origin)
    async with stdio_client(mode=mode) as client:
        call = asyncio.ensure_future(client.call_tool("web_fetch", {"url": site.serve("/", site.drip)}))
        await asyncio.to_thread(until, lambda: site.requests)
        call.cancel()
        assert await asyncio.to_thread(until, lambda: site.hang_ups)


async def test_an_abandoned_form_does_not_hold_up_a_later_call(mode, site):
    forms = []

    async def user(*_):
        forms.append(asyncio.Event())
        if len(forms) == 1:
            await forms[0].wait()
        return types.ElicitResult(action="accept", content={"choice": "once"})

    url = site.serve("/", article())
    async with stdio_client(mode=mode, elicitation_callback=user) as client:
        first = asyncio.ensure_future(client.call_tool("web_fetch", {"url": url}))
        await asyncio.to_thread(until, lambda: forms)
        first.cancel()
        await asyncio.sleep(2.1)
        assert "harbour pilot" in (await client.call_tool("web_fetch", {"url": url})).content[0].text


def test_the_sdk_loads_without_its_client_and_still_has_it_on_demand():
    program = """
import sys
from webken.faces.mcp.sdk import lean_import
with lean_import():
    import webken.faces.mcp.server
assert not {"mcp.client", "mcp.server.mcpserver"} & sys.modules.keys()
import mcp_types.methods, pydantic
assert not mcp_types._v2025_11_25.PingRequest.__pydantic_complete__
assert pydantic.BaseModel.model_config == {}
from mcp import Client
from mcp.server import MCPServer
"""
    subprocess.run([sys.executable, "-c", program], check=True)
