"""One answer out of what the sources gave, and what web_recall keeps of it."""

import asyncio

from webken.context import Context
from webken.facts.docs import LookedUp
from webken.libraries.entries import list_libraries
from webken.model.document import Document
from webken.model.text import Call
from webken.passages.hits import Ranking
from webken.passages.quoting import quoting_document
from webken.tools.declaration import as_call
from webken.tools.docs import DocsArgs
from webken.tools.memory import Item, remember
from webken.tools.selection import select


async def conclude(found: LookedUp, args: DocsArgs, context: Context) -> LookedUp:
    data, files, site = found.data, found.files, found.site
    has_context7 = bool(data.markdown.strip())
    with_hits = [each for each in (files, site) if each and each.ranking.hits]
    if with_hits:
        found.ranking = await _together(found, context) if len(with_hits) + has_context7 > 1 else with_hits[0].ranking
        data.markdown = ""
    _name_best_source(found, has_context7)
    if found.ranking and found.ranking.hits:
        document = await asyncio.to_thread(quoting_document, found.ranking.hits)
    elif has_context7:
        document = Document(markdown=data.markdown)
    elif data.via == "context7" and data.libraries and not data.library_id:
        data.markdown = list_libraries(data.libraries)
        document = Document(markdown=data.markdown)
    else:
        return found
    document.title = found.query or args.library
    # Under the site's URL, so that recall obeys a later revocation.
    document.url = site.root if site and site.ranking.hits else None
    item = Item(document.title, document, private=any(each.private for each in with_hits))
    data.id = await remember(context, [item], again=as_call("web_docs", args))
    if has_context7 and not found.ranking:
        again = Call("web_recall", {"id": data.id})
        found.selection = await select(context, Document(markdown=data.markdown), found.context7_source, again)
    return found


async def _together(found: LookedUp, context: Context) -> Ranking:
    # Imported here, so that asking Context7 alone never pays for ranking.
    from webken.retrieval import find_passages, index_documents

    answers = [each for each in (found.files, found.site) if each]
    indexes = [each.index for each in answers]
    if found.data.markdown.strip():
        document = Document(markdown=found.data.markdown)
        indexes.append(await index_documents(context, [(document, found.context7_source)]))
    defining = [entry for each in answers for entry in each.defining]
    ranking = await find_passages(context, found.query or "", indexes, defining=defining)
    # A session tells each trouble once, and a single source's ranking may have had that turn.
    trouble = next(filter(None, (each.model_trouble for each in (ranking, *(own.ranking for own in answers)))), None)
    if found.site:
        from webken.libraries.site.answers import vetted

        ranking = vetted(context, found.site.facts, found.query or "", ranking)
    return ranking._replace(model_trouble=trouble)


def _name_best_source(found: LookedUp, has_context7: bool) -> None:
    data, files, site = found.data, found.files, found.site
    best = found.ranking.hits[0].entry.source if found.ranking and found.ranking.hits else ""
    if best == found.context7_source or (has_context7 and not best) or not (files or site):
        data.via, data.version = "context7", found.context7_version
    elif site and ("://" in best or not files):
        data.via, data.version = "site", site.version
    elif files:
        data.via, data.version = "package", files.copy.package.version
