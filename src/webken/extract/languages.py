"""The fence label for a file, from its name or content type."""

import posixpath
from urllib.parse import urlsplit

_SAME_NAME = (
    "c cpp css csv dart diff go graphql groovy hcl html ini java json jsonl jsx less lua makefile markdown nix php r "
    "rst scala scss sql svelte swift tex toml tsv tsx vue xml yaml zig dockerfile cmake jinja"
)
_OTHER_NAMES = {
    "bash": "sh bash zsh",
    "c": "h",
    "clojure": "clj",
    "cpp": "cc cxx hpp",
    "csharp": "cs",
    "diff": "patch",
    "elixir": "ex exs",
    "erlang": "erl",
    "groovy": "gradle",
    "haskell": "hs",
    "hcl": "tf",
    "html": "htm xhtml",
    "ini": "cfg conf",
    "javascript": "js mjs cjs",
    "json": "ipynb map geojson har",
    "jsonl": "ndjson jsonlines",
    "julia": "jl",
    "kotlin": "kt kts",
    "markdown": "md mdx",
    "perl": "pl pm",
    "powershell": "ps1",
    "protobuf": "proto",
    "python": "py pyi",
    "ruby": "rb",
    "rust": "rs",
    "text": "txt log",
    "tsv": "tab-separated-values",
    "typescript": "ts mts cts",
    "xml": "svg rss atom xsd",
    "yaml": "yml",
}
_BY_ENDING = {name: name for name in _SAME_NAME.split()} | {
    ending: name for name, endings in _OTHER_NAMES.items() for ending in endings.split()
}


def file_name(url: str | None) -> str:
    return posixpath.basename(urlsplit(url or "").path).lower()


def language_of_name(url: str | None) -> str | None:
    """For a URL or a path."""
    name = file_name(url)
    _, dot, ending = name.rpartition(".")
    return _BY_ENDING.get(ending) if dot or name in ("makefile", "dockerfile") else None


def language_of_type(content_type: str | None) -> str | None:
    """`application/ld+json` is json, and `text/x-python` is python."""
    subtype = media_type(content_type).partition("/")[2].rpartition("+")[2].removeprefix("x-")
    return subtype if subtype in _OTHER_NAMES else _BY_ENDING.get(subtype)


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()
