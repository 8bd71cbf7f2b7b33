"""How a tool is declared. Every face takes its names, schema and help from here."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from webken.model.errors import Error
from webken.model.result import Reply
from webken.model.text import Call, shorten

if TYPE_CHECKING:
    from webken.context import Context
    from webken.present.audience import Audience

MaxChars = Annotated[int, Meta(ge=500, description="Size of the reply.")]
Timeout = Annotated[float, Meta(gt=0, le=3600, description="Seconds.")]
Query = Annotated[
    str, Meta(description="Find passages. Give the words and names the text would use, with alternatives.")
]
LoginName = Annotated[str, Meta(description="A saved login.")]
Offset = Annotated[int, Meta(ge=0, description="Character to continue from.")]


class Args(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A tool's arguments."""


A = TypeVar("A", bound=Struct)
Stages = tuple[Callable[[Any, "Context"], Awaitable[Any]], Callable[[Any, "Audience"], Reply[Any]]]
"""From the arguments to the facts, and from the facts to the reply."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    args: type[Args]
    data: type[Struct]
    load: Callable[[], Stages]
    """Imports the tool's code on its first call, so that listing tools loads none of their libraries."""
    read_only: bool = True

    @cached_property
    def stages(self) -> Stages:
        return self.load()

    def validate(self, arguments: object) -> Args:
        return validated(arguments, self.args, self.name)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return json_schema(self.args, compact=True)

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return json_schema(self.data, compact=False)


def as_call(tool: str, args: Args, *names: str) -> Call:
    """The call with those of these arguments that were given; with no names, all that say what to find."""
    given = msgspec.to_builtins(args)
    kept = names or given.keys() - {"max_chars", "timeout"}
    return Call(tool, {name: value for name, value in given.items() if name in kept})


def validated(arguments: object, kind: type[A], tool: str) -> A:
    """Models often send null for "not given" and "3" for 3, so both are accepted."""
    if isinstance(arguments, dict):
        arguments = {name: value for name, value in arguments.items() if value is not None}
    try:
        return msgspec.convert(arguments, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = shorten(str(error).replace("$.", "").replace("Object contains unknown field", "unknown argument"), 300)
    fields = json_schema(kind, compact=True)["properties"]
    if place := re.search(r" - at `(\w+)(\[\d+\])?(?:\.(\w+))?", cause):
        field = fields.get(place[1], {})
        field = field.get("items", field) if place[2] else field
        field = field.get("properties", {}).get(place[3], field)
        if "enum" in field:
            raise Error("bad_arguments", f"{tool}: {cause}.", f"Choose from {', '.join(field['enum'])}.")
        fields = field.get("properties", fields)
    raise Error("bad_arguments", f"{tool}: {cause}.", f"It takes {', '.join(fields)}.")


def json_schema(struct: type[Struct], *, compact: bool) -> dict[str, Any]:
    """JSON Schema with no references, which several hosts cannot follow.

    The compact form is sent to a model with every request, so it leaves out what validation reports anyway.
    """
    (root,), definitions = msgspec.json.schema_components([struct], ref_template="{name}")
    bounds = {"minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "minItems", "maxItems"}
    dropped = {"title", "default", "additionalProperties", *bounds} if compact else {"title", "default"}

    def inline(node: dict[str, Any]) -> dict[str, Any]:
        node = dict(node)
        if "$ref" in node:
            target = {key: value for key, value in definitions[node.pop("$ref")].items() if key != "description"}
            node = target | node
        if compact and "anyOf" in node:
            # Gemini on Vertex rejects a choice of types, so the first stands for them. All are accepted.
            return inline(node.pop("anyOf")[0] | node)
        if "enum" in node and all(isinstance(choice, str) for choice in node["enum"]):
            node["type"] = "string"
        if "properties" in node:
            node["properties"] = {name: inline(each) for name, each in node["properties"].items()}
        if "anyOf" in node:
            node["anyOf"] = [inline(each) for each in node["anyOf"]]
        for key in ("items", "additionalProperties"):
            if isinstance(node.get(key), dict):
                node[key] = inline(node[key])
        return {key: value for key, value in node.items() if key not in dropped and value != []}

    return inline(root)
