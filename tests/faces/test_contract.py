"""The same calls give the same text through every face."""

import asyncio
import json
import re

import mcp
import pytest

from support.pages import article, cli, manual
from support.pdfs import make_pdf
from support.server import Server, stdio_client
from support.site import Response
from support.steps import go, step
from webken import Error, Session
from webken.tools import TOOL_NAMES, find_tool


@pytest.fixture
def calls(site, services, monkeypatch):
    monkeypatch.setenv("WEBKEN_ALLOW", site.origin)
    monkeypatch.setenv("WEBKEN_SERVE_BROWSER", "true")
    page, long_page = site.serve("/docs/", article()), site.serve("/manual", manual())
    pdf = site.serve("/tides.pdf", Response(make_pdf("High water", "Low water"), content_type="application/pdf"))
    return [
        ("web_fetch", {"url": page}),
        ("web_fetch", {"url": long_page, "query": "Berth12", "max_chars": 2000}),
        ("web_fetch", {"url": long_page, "offset": 9000, "max_chars": 1000, "output": "inline"}),
        ("web_fetch", {"url": pdf, "pages": "2"}),
        ("web_fetch", {"url": f"{site.origin}/missing"}),
        ("web_fetch", {"url": "ftp://kit.test/"}),
        ("web_search", {"query": "kit"}),
        ("web_docs", {"library": "kit", "query": "retry"}),
        ("web_docs", {"library": page, "query": "pilot"}),
        ("web_recall", {"id": "unknown"}),
        ("web_browser", {"steps": [go(page), step("click", "nothing", timeout=0.1)]}),
    ]


async def through_python(calls, _):
    async def one(tool, arguments):
        try:
            result = await web.call(tool, arguments)
        except Error as error:
            return True, str(error)
        return result.failed, result.text

    async with Session() as web:
        return [await one(*call) for call in calls]


async def through_the_command_line(calls, _):
    runs = [cli("call", tool, json.dumps(arguments)) for tool, arguments in calls]
    return [(bool(done.returncode), done.stdout or done.stderr.removeprefix("webken: ")) for done in runs]


async def through_client(client, calls):
    async with client:
        results = [await client.call_tool(*call) for call in calls]
    assert not any(result.structured_content for result in results)
    return [(result.is_error, result.content[0].text) for result in results]


async def through_mcp_stdio(calls, _):
    return await through_client(stdio_client(), calls)


async def through_mcp_http(calls, _):
    with Server() as server:
        return await through_client(mcp.Client(f"{server.url}/mcp"), calls)


async def through_the_http_api(calls, _):
    with Server() as server:
        replies = [server.call(*call).json() for call in calls]
    return [("error" in each or "isError" in each, each.get("error") or each["content"][0]["text"]) for each in replies]


async def through_pi(calls, pi):
    texts = await asyncio.to_thread(pi.turn, "go", *calls)
    ends = [event for event in pi.events if event["type"] == "tool_execution_end"]
    return [(end["isError"], text) for end, text in zip(ends, texts, strict=True)]


def without_ids(outcomes):
    return [(failed, re.sub(r"\n(id: |To keep this browser).*", "", text).strip()) for failed, text in outcomes]


@pytest.mark.parametrize(
    "face", [through_the_command_line, through_mcp_stdio, through_mcp_http, through_the_http_api, through_pi]
)
async def test_a_face_says_what_python_says(calls, pi, face):
    expected = without_ids(await through_python(calls, pi))
    assert [index for index, (failed, _) in enumerate(expected) if failed] == [4, 5, 9, 10]
    assert without_ids(await face(calls, pi)) == expected


def test_the_five_definitions_fit_their_budget():
    tools = [
        {"name": t.name, "description": t.description, "inputSchema": t.input_schema}
        for t in map(find_tool, TOOL_NAMES)
    ]
    assert len(json.dumps(tools, separators=(",", ":"))) <= 7500
