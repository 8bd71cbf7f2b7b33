"""A docs site's part of web_docs' reply."""

from typing import TYPE_CHECKING

from webken.facts.docs import DocsData
from webken.libraries.site.data import LeftOut, Trouble, Unread
from webken.model.result import Budget, Part
from webken.model.text import Call, Quote, counted, shorten
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience
from webken.present.ranking_model import trouble_note
from webken.present.receipts import describe_age

if TYPE_CHECKING:
    from webken.libraries.site.lookup import SiteAnswer

_ORIGINS_NAMED, _VERSIONS_NAMED = 3, 8
_REASONS = {
    Unread.ROBOTS: "barred by robots.txt",
    Unread.ACTION: "that might sign out or change something",
    Unread.FORBIDDEN: "refused (HTTP 401 or 403)",
    Unread.NOT_FOUND: "not found",
    Unread.LOGIN: "behind a login",
    Unread.CHALLENGE: "behind a bot challenge",
    Unread.NO_TEXT: "with no text",
    Unread.NOT_STORABLE: "marked not to be stored",
    Unread.TOO_LARGE: "too large",
    Unread.UNREADABLE: "unreadable",
    LeftOut.COPY: "repeating other pages",
    LeftOut.TRANSLATION: "in other languages",
    LeftOut.OTHER_VERSION: "of other versions",
    LeftOut.NAME_LIST: "only listing names",
}
_TROUBLES = {
    Trouble.SERVER_ERROR: "the site answered with a server error",
    Trouble.UNREACHABLE: "the site could not be reached",
    Trouble.SLOW_DOWN: "the site asked us to slow down",
    Trouble.NOT_ALLOWED: "they are not allowed",
    Trouble.NO_BROWSER: "they need a browser, and there is none",
    Trouble.INDEX_FULL: "the index is full",
    Trouble.INDEX_UNWRITABLE: "the index cannot be written",
}


def show_site(answer: "SiteAnswer", data: DocsData, room: Budget, audience: Audience) -> list[Part]:
    status = site_status(answer)
    if not answer.query:
        hint = f"Ask it: {audience.spell(Call('web_docs', {'library': answer.root, 'query': '...'}))}"
        lines = [f"- {page.url[len(answer.root) :] or './'} {page.title}".rstrip() for page in answer.pages]

        def listing(count: int) -> list[Part]:
            return [status, "Its main pages:", Quote(answer.root, "\n".join(lines[:count])), hint]

        return most_that_fit(room, len(lines), listing, least=1)
    if not answer.ranking.hits:
        # Scripts may draw the only menu.
        advice = "If the docs have more pages, give the address of one." if answer.found == 1 else "Try other words."
        return [status, f"No indexed passage matches the query. {advice}", trouble_note(answer.ranking)]
    return [status, *show_site_passages(answer, data, room.less(status))]


def show_site_passages(answer: "SiteAnswer", data: DocsData, room: Budget) -> list[Part]:
    """Also puts the passages into `data`."""
    # Imported here, so that asking Context7 never pays for ranking.
    from webken.present.passages import as_markdown, show_passages

    hint = "Best first. To read a section whole, give its URL to web_fetch."
    parts, passages = show_passages(answer.ranking, answer.root, room, hint, places="anchor")
    data.markdown, data.passages = as_markdown(passages), passages
    if data.site:
        data.site.passages = passages
    return parts


def site_status(answer: "SiteAnswer") -> str:
    age, found = describe_age(answer.age or None), answer.found
    if answer.waiting > answer.barred or not answer.facts.is_listed:
        status = f"Site index: {answer.indexed} of {found} known pages so far{age}; later calls carry on."
    elif answer.indexed < found or answer.is_capped:
        status = f"Site index: {answer.indexed} of the {counted(found, 'page')} found{age}."
    else:
        status = f"Site index: all {found} pages found{age}." if found > 1 else f"Site index: the one page found{age}."
    for label, counts in (("Not read", answer.not_read), ("Left out", answer.left_out)):
        if counts:
            status += f" {label}: {', '.join(f'{count} {_REASONS[why]}' for why, count in counts.items())}."
    if names := answer.other_versions:
        more = ", ..." if len(names) > _VERSIONS_NAMED else ""
        status += f" `version` may be: {', '.join(shorten(name, 20) for name in names[:_VERSIONS_NAMED])}{more}."
    if answer.unfollowed:
        status += f" Not followed: {counted(answer.unfollowed, 'link')} with a query string."
    if answer.facts.may_be_a_part:
        status += f" Its menu also leads outside {shorten(answer.root, 200)}, where nothing was searched."
    if answer.is_capped:
        status += " The site has more pages than an index holds."
    if answer.barred_origins:
        hosts = ", ".join(answer.barred_origins[:_ORIGINS_NAMED])
        status += f" Some pages are kept on another site, which the user has not allowed: {hosts}."
    if answer.trouble and not (answer.barred_origins and answer.trouble is Trouble.NOT_ALLOWED):
        status += f" Some pages were not read or checked: {_TROUBLES[answer.trouble]}."
    return status
