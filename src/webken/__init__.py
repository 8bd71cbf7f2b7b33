"""The web for coding agents: pages and documents as Markdown, search, library docs and a browser."""

__version__ = "0.2.0"

# Not from `typing`, whose import would be a quarter of the time that `webken do` takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from webken.blocking import browser, docs, fetch, recall, search
    from webken.extract import convert
    from webken.model.caller import Question
    from webken.model.document import Document
    from webken.model.errors import Error
    from webken.model.result import Result
    from webken.session import Session

__all__ = [
    "Document",
    "Error",
    "Question",
    "Result",
    "Session",
    "browser",
    "convert",
    "docs",
    "fetch",
    "recall",
    "search",
]

_HOMES = {
    "Document": "model.document",
    "Error": "model.errors",
    "Question": "model.caller",
    "Result": "model.result",
    "Session": "session",
    "convert": "extract",
    **dict.fromkeys(("browser", "docs", "fetch", "recall", "search"), "blocking"),
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `webken --help` and worker processes start fast.
    if name not in _HOMES:
        raise AttributeError(f"module 'webken' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"webken.{_HOMES[name]}"), name)
