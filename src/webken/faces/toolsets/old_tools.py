"""What the old tools share: each takes its own arguments, and also those of the tool that it stands on."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from webken.faces.toolsets.offers import Offer
from webken.model.caller import VISITOR, Caller
from webken.model.result import MAX_BYTES, Result
from webken.model.text import Call, Speller
from webken.tools import TOOL_NAMES, find_tool
from webken.tools.declaration import validated

if TYPE_CHECKING:
    from webken.session import Session

A = TypeVar("A", bound=Struct)
Respeller = Callable[[Call], Call | None]
"""A call to one of our tools as a call to an old one, or None if the toolset has nothing like it."""

Query = Annotated[str, Meta(description="Return only the passages that answer this.")]
Section = Annotated[str, Meta(description="Return only this heading or anchor.")]
FULL_REPLY = MAX_BYTES
"""The `max_chars` of a tool that filled pi's whole allowance."""


class OldArgs(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """An old tool's arguments."""


@dataclass
class Core:
    """The tool that an old one stands on, for one call."""

    session: "Session"
    caller: Caller
    tool: str
    passed_on: Mapping[str, Any]
    """The arguments that only our tool has. They win over what the old ones imply."""

    async def call(self, *, adding_lines: int = 0, **arguments: Any) -> Result[Any]:
        caller = replace(self.caller, reserve=adding_lines)
        return await self.session.call(self.tool, {**given(arguments), **self.passed_on}, caller=caller)


def adapter(
    args: type[A],
    *,
    stands_on: str,
    respell: Respeller,
    names: Mapping[str, str | None],
    output: type[Struct] | None = None,
    guidelines: tuple[str, ...] = (),
    has_details: bool = False,
    id_label: str = "",
    recalls: bool = False,
) -> Callable[[Callable[[A, Core], Awaitable[Result[Any]]]], Offer]:
    """Offers a function as a tool. Its name and docstring are what the model reads.

    `names` has the toolset's own for our tools, arguments and actions. It lacks those of our tools and arguments that
    stand neither there nor in `args`. `id_label` and `recalls` are the Caller's.
    """

    def offer(translate: Callable[[A, Core], Awaitable[Result[Any]]]) -> Offer:
        name = translate.__name__
        only_ours = set(find_tool(stands_on).args.__struct_fields__).difference(args.__struct_encode_fields__)
        vocabulary = dict.fromkeys((*TOOL_NAMES, *only_ours)) | dict(names)

        async def run(session: "Session", arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
            old = {key: value for key, value in arguments.items() if key not in only_ours}
            ours = given({key: value for key, value in arguments.items() if key in only_ours})
            caller = replace(
                caller,
                spell=_old_spelling(caller, respell),
                names={**caller.names, **vocabulary},
                id_label=id_label,
                recalls=recalls,
            )
            core = Core(session, caller, stands_on, ours)
            return await translate(validated(old, args, name), core)

        description = " ".join((translate.__doc__ or "").split())
        return Offer(
            name=name,
            description=description,
            args=args,
            run=run,
            stands_on=stands_on,
            output=output,
            has_details=has_details,
            guidelines=guidelines,
        )

    return offer


def _old_spelling(caller: Caller, respell: Respeller) -> Speller:
    def spell(call: Call) -> str:
        if old := respell(call):
            return caller.spell(Call(old.tool, given(old.arguments)))
        # A server offers our own tools beside the old ones.
        is_offered = caller.may_use == VISITOR
        return caller.spell(call) if is_offered else f"{caller.spell(call)} (a tool of the `webken` toolset)"

    return spell


def renamed(call: Call, tool: str, **names: str | None) -> Call:
    """The same call under another name. `names` renames arguments, or drops them."""
    arguments = {new: value for key, value in call.arguments.items() if (new := names.get(key, key))}
    if arguments.get("max_chars") == FULL_REPLY:
        del arguments["max_chars"]
    return Call(tool, arguments)


def given(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in arguments.items() if value is not None}


def fields_of(args: Struct, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """By their Python names, which are those of our own tools where the meaning is the same."""
    return given({key: value for key, value in msgspec.structs.asdict(args).items() if key not in without})


def seconds(milliseconds: float | None) -> float | None:
    return milliseconds / 1000 if milliseconds else None
