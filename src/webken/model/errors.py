"""The one exception that webken raises."""

from typing import Any

from webken.model.error_codes import Code
from webken.model.text import Call, Quote, Speller, printable, spell_as_tool_call


class Error(Exception):
    """A failure with a stable `code`, a `message` that names the cause, and a `remedy`.

    `message` and `remedy` are our own words. What a server or a page said goes in `quote`.
    `call` is the call that carries out the remedy; each face spells it in its own way.
    """

    def __init__(
        self,
        code: Code,
        message: str,
        remedy: str = "",
        call: Call | None = None,
        quote: Quote | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(code, message, remedy, call, quote, status)
        self.code = code
        self.message = printable(message)
        self.remedy = printable(remedy)
        self.call = call
        self.quote = quote
        self.status = status

    def advice(self, spell: Speller = spell_as_tool_call) -> str:
        """The cause and the remedy."""
        remedy = f"{self.remedy} {spell(self.call)}".strip() if self.call else self.remedy
        return f"{self.message}\n{remedy}".rstrip()

    def explain(self, spell: Speller = spell_as_tool_call) -> str:
        """The whole failure, as a model reads it."""
        return f"{self.advice(spell)}\n{self.quote.marked()}" if self.quote else self.advice(spell)

    def as_data(self) -> dict[str, Any]:
        call = self.call and {"tool": self.call.tool, "arguments": self.call.arguments}
        return {"code": self.code, "message": self.message, "remedy": self.remedy, "call": call, "status": self.status}

    def __str__(self) -> str:
        return self.explain()
