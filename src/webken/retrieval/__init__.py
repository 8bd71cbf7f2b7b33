"""Finding the passages that answer a query, by words and by meaning, off the event loop and within the deadline."""

from webken.retrieval.documents import index_documents, search_documents
from webken.retrieval.meaning import Effort
from webken.retrieval.search import find_passages

__all__ = ["Effort", "find_passages", "index_documents", "search_documents"]
