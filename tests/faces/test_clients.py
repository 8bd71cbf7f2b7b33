"""What MCP clients do that would cost a setting, a call or the middle of a result."""

import json
import os
import tomllib

import mcp
import mcp_types as types
import pytest

from support.pages import article, cli, manual
from support.server import stdio_client
from support.site import Response
from webken import Session
from webken.faces.mcp import server
from webken.faces.setup.variables import unset_empty_variables
from webken.faces.toolsets import offers_of
from webken.model.caller import Caller


def test_codex_is_told_to_pass_the_variables_on_beside_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    path = tmp_path / "config.toml"
    path.write_text('[mcp_servers.webken]\ncommand = "old"\nenv_vars = ["MINE"]\ntool_timeout_sec = 90\n')
    cli("install", "codex", "--yes")
    entry = tomllib.loads(path.read_text())["mcp_servers"]["webken"]
    assert {"MINE", "WEBKEN_MODE", "WEBKEN_DENY", "HTTPS_PROXY", "EXA_API_KEY"} <= set(entry["env_vars"])
    assert entry["tool_timeout_sec"] == 90


def test_gemini_gets_the_names_of_the_keys_and_never_their_values(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("EXA_API_KEY", "exa-0123456789")
    path = tmp_path / ".gemini" / "settings.json"
    path.parent.mkdir()
    path.write_text('{"mcpServers": {"webken": {"command": "old", "env": {"WEBKEN_MODE": "strict"}}}}')
    assert "trust" in cli("install", "gemini", "--yes").stderr
    variables = json.loads(path.read_text())["mcpServers"]["webken"]["env"]
    assert (variables["WEBKEN_MODE"], variables["EXA_API_KEY"]) == ("strict", "${EXA_API_KEY:-}")
    assert "WEBKEN_ALLOW_PRIVATE" in variables


def test_an_empty_variable_does_not_cancel_the_proxy(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    monkeypatch.setenv("https_proxy", "")
    unset_empty_variables()
    assert [name for name in os.environ if name.lower() == "https_proxy"] == ["HTTPS_PROXY"]


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_result_is_short_enough_for_gemini_to_leave_whole(site, monkeypatch, mode):
    monkeypatch.setenv("WEBKEN_ALLOW", site.origin)
    gemini = types.Implementation(name="gemini-cli-mcp-client", version="1")
    async with stdio_client(mode=mode, client_info=gemini) as client:
        result = await client.call_tool("web_fetch", {"url": site.serve("/", manual(300)), "max_chars": 50_000})
    assert 30_000 < len(result.content[0].text) < 40_000
    assert "Continue: " in result.content[0].text


async def test_a_slow_call_keeps_reporting_progress(site, monkeypatch):
    monkeypatch.setattr(server, "HEARTBEAT_SECONDS", 0.01)
    beats = []

    async def note(*progress):
        beats.append(progress)
        if len(beats) == 3:
            site.closing.set()

    site["/"] = lambda _: site.closing.wait(20) and Response(article())
    async with Session(allow=[site.origin]) as web:

        async def run(_, offer, arguments, caller):
            return await offer.run(web, arguments, caller)

        async with mcp.Client(server.build_server(run, Caller(), lambda: offers_of("webken"))) as client:
            result = await client.call_tool("web_fetch", {"url": site.origin}, progress_callback=note)
    assert "harbour pilot" in result.content[0].text
