"""Loading the ranking model while a call still waits for its pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from webken.context import Context
from webken.model.errors import Error
from webken.passages.queries import parse_query
from webken.retrieval.model import RankingModel
from webken.store.model_files import ModelFiles
from webken.workers.embedding import embed
from webken.workers.pool import run_in_model_worker

_FEWEST_WORDS = 3


@asynccontextmanager
async def model_loading(context: Context, query: str | None) -> AsyncIterator[None]:
    """Only a model that is installed, and for a question. Nothing is downloaded for a need that may not come."""
    if not query or context.shared(RankingModel).is_checked or not _is_question(query):
        yield
        return
    loading = asyncio.create_task(_load(context, query))
    try:
        yield
    finally:
        loading.cancel()
        await asyncio.gather(loading, return_exceptions=True)


def _is_question(text: str) -> bool:
    query = parse_query(text)
    return query.is_sentence and len(query.plain_words) >= _FEWEST_WORDS


async def _load(context: Context, query: str) -> None:
    with suppress(Error):
        files = await context.shared(RankingModel).installed(context)
        if isinstance(files, ModelFiles):
            await run_in_model_worker(embed, files, [query])
