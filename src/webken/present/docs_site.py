"""A docs site's part of web_docs' reply."""

from typing import TYPE_CHECKING

from webken.facts.docs import DocsData
from webken.model.result import Budget, Part
from webken.model.text import Call, Quote
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience
from webken.present.ranking_model import trouble_note
from webken.present.receipts import describe_age

if TYPE_CHECKING:
    from webken.libraries.site.lookup import SiteAnswer


def show_site(answer: "SiteAnswer", data: DocsData, room: Budget, audience: Audience) -> list[Part]:
    status = site_status(answer)
    if not answer.query:
        hint = f"Ask it: {audience.spell(Call('web_docs', {'library': answer.root, 'query': '...'}))}"
        lines = [f"- {page.url.removeprefix(answer.root) or './'} {page.title}".rstrip() for page in answer.pages]

        def listing(count: int) -> list[Part]:
            return [status, "Its main pages:", Quote(answer.root, "\n".join(lines[:count])), hint]

        return most_that_fit(room, len(lines), listing, least=1)
    if not answer.ranking.hits:
        return [status, "No indexed passage matches the query. Try other words.", trouble_note(answer.ranking)]
    return [status, *show_site_passages(answer, data, room.less(status))]


def show_site_passages(answer: "SiteAnswer", data: DocsData, room: Budget) -> list[Part]:
    """Also puts the passages into `data`."""
    # Imported here, so that asking Context7 never pays for ranking.
    from webken.present.passages import as_markdown, show_passages

    hint = "Best first. To read a section whole, give its URL to web_fetch."
    parts, passages = show_passages(answer.ranking, answer.root, room, hint, places="anchor")
    data.markdown = as_markdown(passages)
    if data.site:
        data.site.passages = passages
    return parts


def site_status(answer: "SiteAnswer") -> str:
    age = describe_age(answer.age or None)
    if answer.complete:
        status = f"Site index: all {answer.indexed} pages{age}."
    else:
        status = f"Site index: {answer.indexed} of {answer.known} known pages so far{age}; later calls carry on."
    if answer.trouble:
        status += f" Some pages were not read or checked: {answer.trouble}."
    return status
