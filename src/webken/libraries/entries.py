"""Libraries, snippets and packages, as a result's data holds them."""

from typing import Literal

from msgspec import Struct


class Library(Struct, kw_only=True):
    """One of Context7's."""

    id: str
    name: str
    description: str = ""
    versions: list[str] = []
    trust_score: float | None = None
    benchmark_score: float | None = None
    snippet_count: int | None = None


class Snippet(Struct, kw_only=True):
    title: str
    content: str
    source: str


class Package(Struct, kw_only=True):
    """A package that the project in the working folder uses."""

    name: str
    version: str
    ecosystem: Literal["python", "node"]
    found_in: str
    """The folder in which it is installed, or the lock file that names it."""
    docs_url: str | None = None
    repository: str | None = None
