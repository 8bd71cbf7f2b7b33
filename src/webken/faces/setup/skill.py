"""The skill that teaches an agent webken's commands, and where each client looks for skills."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from webken.faces.setup.clients import Client

_SOURCE = Path(__file__).parents[1] / "shell" / "skill" / "SKILL.md"


def skill_path(name: str, client: Client) -> Path:
    folders = {
        "claude-code": Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"),
        "vscode": Path.home() / ".copilot",
    }
    return folders.get(name, client.path.parent) / "skills" / "webken" / "SKILL.md"


def skill_text() -> str:
    text = _SOURCE.read_text(encoding="utf-8")
    # A virtual environment that is active now may not be in the agent's shell.
    found, program = shutil.which("webken"), Path(sys.executable).with_name("webken")
    if program.exists() and (not found or Path(found) == program):
        text += f"- If `webken` is not on the PATH, it is {shlex.quote(str(program))}\n"
    return text
