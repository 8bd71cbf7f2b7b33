"""Whom a result is written for."""

from pathlib import Path
from typing import NamedTuple, Protocol

from webken.model.caller import Caller
from webken.model.result import Budget
from webken.model.text import Call


class Saver(Protocol):
    def __call__(self, content: str | bytes, suffix: str, /, *, is_asked_for: bool = False) -> Path: ...


class Audience(NamedTuple):
    caller: Caller
    max_chars: int | None
    save: Saver | None
    """Writes a file with this suffix, for what does not fit. None for a caller that cannot open one."""

    def budget(self, usual_chars: int | None = None) -> Budget:
        return self.caller.budget(self.max_chars, usual_chars)

    def spell(self, call: Call) -> str:
        return self.caller.spell(call)

    def id_line(self, result_id: str) -> str:
        return f"{self.caller.id_label}: {result_id}" if result_id and self.caller.id_label else ""

    def file_for_recall(self, markdown: str) -> Path | None:
        """A toolset that lacks web_recall gets the rest of a long result in a file."""
        return self.save(markdown, ".md") if self.save and not self.caller.recalls else None
