"""Where each MCP client keeps its servers, and that file with webken added."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from webken.extract.decoding import decode
from webken.faces.offering import PROGRAM
from webken.faces.setup import jsonc
from webken.faces.setup.variables import all_variables, guarding_variables
from webken.model.errors import Error

CLIENTS = ("claude-code", "codex", "cursor", "vscode", "gemini", "opencode")
_NAME = "webken"
_REMOTE_KEYS = frozenset({"url", "httpUrl", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"})


class Client(NamedTuple):
    title: str
    path: Path
    table: str
    entry: dict[str, Any]
    shows_prompts: bool = True
    additions: Mapping[str, Any] = {}
    """Merged with what the user has under these keys, where `entry` replaces it."""
    note: str = ""


def find_client(name: str) -> Client:
    import platformdirs

    command = [*PROGRAM, "mcp"]
    entry = {"command": command[0], "args": command[1:]}
    home = Path.home()
    vscode = platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User"
    opencode = _folder("XDG_CONFIG_HOME", home / ".config") / "opencode" / "opencode.jsonc"
    return {
        "claude-code": Client(
            "Claude Code", _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json", "mcpServers", {"type": "stdio", **entry}
        ),
        "codex": Client(
            "Codex",
            _folder("CODEX_HOME", home / ".codex") / "config.toml",
            "mcp_servers",
            entry,
            # It passes on almost no variables unless they are listed, and ends a call after a minute.
            additions={"env_vars": all_variables(), "tool_timeout_sec": 600},
        ),
        "cursor": Client("Cursor", home / ".cursor" / "mcp.json", "mcpServers", entry),
        "vscode": Client("VS Code", vscode / "mcp.json", "servers", {"type": "stdio", **entry}),
        "gemini": Client(
            "Gemini CLI",
            _folder("GEMINI_CLI_HOME", home) / ".gemini" / "settings.json",
            "mcpServers",
            entry,
            shows_prompts=False,
            # It strips what looks like a secret, unless its settings name it. Those hold no value, only the name.
            additions={"env": {name: f"${{{name}:-}}" for name in guarding_variables()}},
            note="Gemini CLI starts servers only in a folder that you have told it to trust.",
        ),
        "opencode": Client(
            "opencode",
            opencode if opencode.exists() else opencode.with_suffix(".json"),
            "mcp",
            {"type": "local", "command": command},
            shows_prompts=False,
        ),
    }[name]


def read_config(client: Client) -> str:
    try:
        return decode(client.path.read_bytes()) if client.path.exists() else ""
    except OSError as error:
        raise Error(
            "bad_settings", f"Could not read {client.path}: {error.strerror}.", "Fix its permissions."
        ) from None


def with_webken(client: Client, text: str) -> str:
    """What the user added to an earlier entry, such as `env`, stays."""
    try:
        return (_in_toml if client.path.suffix == ".toml" else _in_json)(client, text)
    except (ValueError, TypeError, AttributeError) as error:
        message = f"{client.path} is not a valid {client.title} file: {error}."
        raise Error("bad_settings", message, "It was not changed. Fix it, and run this again.") from None


def _in_json(client: Client, text: str) -> str:
    text = text if text.strip() else "{}\n"
    present = jsonc.value_at(text, [client.table, _NAME])
    if present is None or not _REMOTE_KEYS.isdisjoint(present):
        return jsonc.with_value(text, [client.table, _NAME], _entry(client, present or {}))
    for key, value in _entry(client, present).items():
        if jsonc.value_at(text, [client.table, _NAME, key]) != value:
            text = jsonc.with_value(text, [client.table, _NAME, key], value)
    return text


def _in_toml(client: Client, text: str) -> str:
    import tomlkit

    wanted = tomllib.loads(text)
    servers = wanted.setdefault(client.table, {})
    ours = _entry(client, servers.get(_NAME, {}))
    document: Any = tomlkit.parse(text)
    if _NAME in servers or isinstance(document.get(client.table), tomlkit.items.InlineTable):
        entry = document[client.table].setdefault(_NAME, tomlkit.inline_table())
        entry.update({key: value for key, value in ours.items() if entry.get(key) != value})
        for key in _REMOTE_KEYS.intersection(entry):
            del entry[key]
        text = tomlkit.dumps(document)
    else:
        # At the end, since tomlkit can put a new table above keys that then become its own.
        text = f"{text.rstrip()}\n\n{tomlkit.dumps({client.table: {_NAME: ours}})}".lstrip()
    servers[_NAME] = ours
    if tomllib.loads(text) != wanted:
        remedy = f"Add `{_NAME}` to `{client.table}` by hand, as {client.entry}."
        raise Error("bad_settings", f"{client.path} cannot be edited without changing other settings.", remedy)
    return text


def _entry(client: Client, present: dict[str, Any]) -> dict[str, Any]:
    entry = {key: value for key, value in present.items() if key not in (*_REMOTE_KEYS, "type")} | client.entry
    for key, ours in client.additions.items():
        theirs = entry.setdefault(key, ours)
        if isinstance(ours, list):
            entry[key] = [*theirs, *(each for each in ours if each not in theirs)]
        elif isinstance(ours, dict):
            entry[key] = theirs | ours | theirs
    return entry


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)
