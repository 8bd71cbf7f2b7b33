"""Libraries, snippets and packages, as a result's data holds them."""

from typing import Literal

from msgspec import Struct

from webken.model.text import shorten

Ecosystem = Literal["python", "node"]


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
    """A package that the project in the working folder uses, or one that was downloaded."""

    name: str
    version: str
    ecosystem: Ecosystem
    found_in: str
    """The folder in which it is installed, or the lock file that names it."""
    docs_url: str | None = None
    repository: str | None = None
    summary: str = ""


def list_libraries(libraries: list[Library]) -> str:
    return "\n".join(map(_row, libraries))


def _row(library: Library) -> str:
    figures = {"trust": library.trust_score, "benchmark": library.benchmark_score, "snippets": library.snippet_count}
    facts = [f"{name} {value:g}" for name, value in figures.items() if value is not None]
    if library.versions:
        facts.append(f"versions {shorten(' '.join(library.versions), 100)}")
    about = shorten(": ".join(filter(None, (library.name, library.description))), 160)
    return f"- {library.id} {about} ({', '.join(facts)})" if facts else f"- {library.id} {about}"
