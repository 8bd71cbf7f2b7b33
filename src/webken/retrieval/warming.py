"""Loading the ranking model while a call still waits for its pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from webken.context import Context
from webken.model.errors import Error
from webken.passages.queries import parse_query
from webken.retrieval.model import model_folder
from webken.store.model_files import ModelFiles, find_model
from webken.workers.embedding import embed
from webken.workers.pool import run_in_model_worker

# A call that is over by then had its pages at hand, and loads the model only if it needs it.
_DELAY_SECONDS = 0.3
_FEWEST_WORDS = 3


@asynccontextmanager
async def model_loading(context: Context, query: str | None) -> AsyncIterator[None]:
    """Only a model that is installed, and for a query in words. Nothing is downloaded for a need that may not come."""
    if not (query and context.settings.rank_by_meaning and len(parse_query(query).plain_words) >= _FEWEST_WORDS):
        yield
        return
    loading = asyncio.create_task(_load(context, query))
    try:
        yield
    finally:
        loading.cancel()
        await asyncio.gather(loading, return_exceptions=True)


async def _load(context: Context, query: str) -> None:
    await asyncio.sleep(_DELAY_SECONDS)
    with suppress(Error):
        files = await run_in_model_worker(find_model, model_folder(context))
        if isinstance(files, ModelFiles):
            await run_in_model_worker(embed, files, [query])
