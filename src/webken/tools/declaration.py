"""How a tool is declared. Every face takes its names, schema and help from here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from webken.model.result import Reply

if TYPE_CHECKING:
    from webken.context import Context

MaxChars = Annotated[int, Meta(ge=500, description="Size of the reply.")]
Timeout = Annotated[float, Meta(gt=0, le=3600, description="Seconds.")]
Offset = Annotated[int, Meta(ge=0, description="Character to continue from.")]


class Args(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A tool's arguments."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    args: type[Args]
    data: type[Struct]
    handler: str
    """`module:function`, imported on the first call so that listing tools loads none of their libraries."""
    read_only: bool = True

    @cached_property
    def run(self) -> Callable[[Any, "Context"], Awaitable[Reply[Any]]]:
        handler: Callable[[Any, Context], Awaitable[Reply[Any]]] = resolve_name(self.handler)
        return handler

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return _schema(self.args, compact=True)

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return _schema(self.data, compact=False)


def _schema(struct: type[Struct], *, compact: bool) -> dict[str, Any]:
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
        if compact and len(kept := [each for each in node.get("anyOf", ()) if each != {"type": "null"}]) == 1:
            del node["anyOf"]
            return inline(kept[0] | node)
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
