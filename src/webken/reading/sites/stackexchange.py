"""A Stack Exchange question with its answers."""

import asyncio
import re
from datetime import UTC, datetime
from html import unescape

from msgspec import Struct, field

from webken.context import Context
from webken.extract.html import convert_html
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.policy.urls import Url, without_www
from webken.reading.options import Declined, ReadOptions
from webken.reading.sites.threads import Thread

_QUESTION = re.compile(r"/q(?:uestions)?/(\d{1,12})(?:/|$)")
_MOST_PAGES = 10


class _Owner(Struct):
    display_name: str | None = None


class _Post(Struct):
    body: str | None = None
    title: str | None = None
    tags: list[str] | None = None
    score: int = 0
    answer_id: int = 0
    is_accepted: bool = False
    creation_date: int = 0
    owner: _Owner = field(default_factory=_Owner)

    @property
    def byline(self) -> str:
        day = datetime.fromtimestamp(self.creation_date, UTC).date()
        return f"by {unescape(self.owner.display_name or 'a deleted user')}, {day}, score {self.score}"


class _Page(Struct):
    items: list[_Post]
    has_more: bool = False
    backoff: int = 0


async def read(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    if not (found := _QUESTION.match(url.path)):
        return None
    questions = await _posts(context, url, f"questions/{found[1]}")
    if not questions:
        return None
    answers = await _posts(context, url, f"questions/{found[1]}/answers")
    question = questions[0]
    thread = Thread(unescape(question.title or "Question"))
    thread.add(f"Asked {question.byline}. Tags: {', '.join(question.tags or ())}")
    thread.add(convert_html(question.body or "", url=url.resource, raw=True).markdown)
    for answer in sorted(answers, key=lambda each: not each.is_accepted):
        heading = f"{'Accepted answer' if answer.is_accepted else 'Answer'} {answer.byline}"
        body = convert_html(answer.body or "", url=url.resource, raw=True).markdown
        thread.post(heading, body, anchor=str(answer.answer_id))
    document = thread.document(url.resource, SiteReceipt(counts=[Count("answer", len(answers))], left_out=["comments"]))
    return Reading(document=document, url=url.resource, method=Method.STACK_EXCHANGE)


async def _posts(context: Context, url: Url, path: str) -> list[_Post]:
    endpoint, posts = f"{context.settings.stackexchange_url.rstrip('/')}/{path}", list[_Post]()
    for number in range(1, _MOST_PAGES + 1):
        params = {"site": without_www(url.host), "filter": "withbody", "sort": "votes", "pagesize": 100, "page": number}
        try:
            page = (await context.http.service("GET", endpoint, params=params)).json(_Page)
        except (Error, ValueError):
            raise Declined("Stack Exchange's API is down or at its limit") from None
        posts += page.items
        if not page.has_more:
            break
        await asyncio.sleep(page.backoff)
    return posts
