"""Showing what a documentation site's index answered."""

from webken.libraries.site.data import SiteData
from webken.libraries.site.lookup import SiteAnswer
from webken.model.result import Budget, Part
from webken.model.text import Call, Quote, Speller
from webken.passages.ranking import Ranking
from webken.present.receipts import describe_age
from webken.tools.answers import show_passages


def show_site(answer: SiteAnswer, budget: Budget, spell: Speller) -> tuple[list[Part], SiteData]:
    data = SiteData(
        root=answer.root, indexed=answer.indexed, known=answer.known, complete=answer.complete, pages=answer.pages
    )
    status = _status(answer)
    room = budget.less(status)
    if not answer.query:
        hint = f"Ask it: {spell(Call('web_docs', {'library': answer.root, 'query': '...'}))}"
        lines = [f"- {page.url.removeprefix(answer.root) or './'} {page.title}".rstrip() for page in answer.pages]
        room = room.less(hint, "Its main pages:", Quote(answer.root, ""))
        while len(lines) > 1 and not room.holds("\n".join(lines)):
            lines.pop()
        return [status, "Its main pages:", Quote(answer.root, "\n".join(lines)), hint], data
    if not answer.hits:
        return [status, "No indexed passage matches the query. Try other words."], data
    hint = "Best first. To read a section whole, give its URL to web_fetch."
    parts, data.passages = show_passages(Ranking(answer.hits, answer.missing), answer.root, room, hint, places="anchor")
    return [status, *parts], data


def _status(answer: SiteAnswer) -> str:
    age = describe_age(answer.age or None)
    if answer.complete:
        status = f"Site index: all {answer.indexed} pages{age}."
    else:
        status = f"Site index: {answer.indexed} of {answer.known} known pages so far{age}; later calls carry on."
    if answer.trouble:
        status += f" Some pages were not read or checked: {answer.trouble}."
    return status
