"""A name that a package imports from a module outside its own files."""

from typing import NamedTuple

_SEPARATOR = "#"


class Imported(NamedTuple):
    module: str
    name: str
    """As that module has it. Empty for the module itself."""

    @property
    def text(self) -> str:
        """As the index keeps it. No name of the package's own looks like this."""
        return f"{self.module}{_SEPARATOR}{self.name}"

    def member(self, name: str) -> "Imported":
        return Imported(self.module, ".".join(filter(None, (self.name, name))))


def imported_in(text: str) -> Imported | None:
    module, separator, name = text.partition(_SEPARATOR)
    return Imported(module, name) if separator else None
