"""What the extension registers with pi. pi/declarations.json holds this for the default settings."""

from typing import Any

from webken.faces.offering import offered_tools
from webken.faces.pi.commands import COMMANDS
from webken.store.settings import Settings


def declarations(settings: Settings) -> dict[str, Any]:
    tools = [
        {
            "name": offer.name,
            "description": offer.description,
            "parameters": offer.input_schema,
            "outputSchema": offer.output_schema,
            "promptGuidelines": list(offer.guidelines),
            "standsOn": offer.stands_on,
        }
        for offer in offered_tools(settings)
    ]
    return {"tools": tools, "commands": {name: command.__doc__ for name, command in COMMANDS.items()}}
