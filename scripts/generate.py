"""Writes the files that come from the tool declarations, settings and error codes.

With --check, fails if one is stale.
"""

import inspect
import json
import re
import sys
from pathlib import Path
from typing import Any, get_args

import msgspec

from webken.faces.pi.declarations import declarations
from webken.model import error_codes
from webken.store.settings import VARIABLES, Settings, Toolset
from webken.tools import TOOL_NAMES, find_tool

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Written by scripts/generate.py. -->"


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def type_of(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    return f"list of {type_of(schema['items'])}s" if "items" in schema else schema["type"]


def argument_table(schema: dict[str, Any]) -> list[str]:
    lines = [row("Argument", "Type", "Meaning"), row("---", "---", "---")]
    for name, field in schema["properties"].items():
        required = " (required)" if name in schema.get("required", ()) else ""
        lines.append(row(f"`{name}`{required}", type_of(field), field.get("description", "")))
    return lines


def tools_page() -> str:
    lines = [NOTICE, "# Tools", "", "Every face takes these names and arguments. Timeouts are in seconds."]
    for tool in map(find_tool, TOOL_NAMES):
        lines += ["", f"## {tool.name}", "", tool.description, "", *argument_table(tool.input_schema)]
        if steps := tool.input_schema["properties"].get("steps"):
            lines += ["", "Each step ([browser.md](browser.md) says which action takes what):", ""]
            lines += argument_table(steps["items"])
        lines += ["", f"`result.data` has {', '.join(f'`{name}`' for name in tool.data.__struct_fields__)}."]
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    introduction = (ROOT / "docs/settings.md").read_text(encoding="utf-8").partition(NOTICE)[0]
    lines = [NOTICE, "", row("Setting", "Default", "Meaning"), row("---", "---", "---")]
    for field in msgspec.structs.fields(Settings):
        default = "" if field.default in (None, "", ()) else f"`{json.dumps(field.default).strip(chr(34))}`"
        others = ", ".join(f"`{name}`" for name in VARIABLES[field.name][1:])
        about = get_args(field.type)[1].description
        if others:
            about += f" Also set by {others}."
        lines.append(row(f"`{field.name}`", default, about))
    return introduction + "\n".join(lines) + "\n"


def errors_page() -> str:
    lines = [NOTICE, "# Errors", "", "A failure has a stable `code`, a message that names the cause, and a remedy."]
    for code, comment in re.findall(r'^    (?:"(\w+)",  )?# (.+)', inspect.getsource(error_codes), re.MULTILINE):
        if code:
            lines.append(row(f"`{code}`", comment))
        else:
            lines += ["", f"## {comment}", "", row("Code", "Meaning"), row("---", "---")]
    return "\n".join(lines) + "\n"


def old_toolsets() -> str:
    """One a line. pi registers these when Python fails to start."""
    tools = {name: declarations(Settings(toolset=name))["tools"] for name in get_args(Toolset) if name != "webken"}
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(each)}' for name, each in tools.items()) + "\n}\n"


FILES = {
    "pi/declarations.json": json.dumps(declarations(Settings()), indent=1, ensure_ascii=False) + "\n",
    "pi/toolsets.json": old_toolsets(),
    "docs/tools.md": tools_page(),
    "docs/errors.md": errors_page(),
    "docs/settings.md": settings_page(),
}
for name, text in FILES.items():
    if "--check" not in sys.argv:
        (ROOT / name).write_text(text, encoding="utf-8")
    elif (ROOT / name).read_text(encoding="utf-8") != text:
        sys.exit(f"{name} is stale. Run: python scripts/generate.py")
