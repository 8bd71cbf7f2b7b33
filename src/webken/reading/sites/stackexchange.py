"""A Stack Exchange question with its answers and comments."""

import asyncio
import re
import time
from collections import defaultdict
from datetime import UTC, date, datetime
from html import unescape

from msgspec import Struct, field

from webken.context import Context
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.policy.urls import Url, without_www
from webken.reading.options import Declined, ReadOptions
from webken.reading.sites.replies import parse_reply
from webken.reading.sites.threads import Html, Thread

_QUESTION = re.compile(r"/(?:q|questions|(a))/(\d{1,12})(?:/|$)")
_ANSWER_AFTER_SLUG = re.compile(r"/questions/\d+/[^/]+/(\d{1,12})/?")
_MOST_PAGES = 10
_MOST_IDS = 100
_BACKOFFS: dict[str, float] = {}
"""When each method may be called again. The API counts by address, so this holds for the whole process."""


class _Owner(Struct):
    display_name: str | None = None


class _Post(Struct):
    body: str | None = None
    title: str | None = None
    tags: list[str] | None = None
    score: int = 0
    question_id: int = 0
    answer_id: int = 0
    comment_id: int = 0
    post_id: int = 0
    closed_date: int | None = None
    closed_reason: str | None = None
    is_accepted: bool = False
    creation_date: int = 0
    owner: _Owner = field(default_factory=_Owner)

    @property
    def html(self) -> Html:
        return Html(self.body or "")

    @property
    def byline(self) -> str:
        name = unescape(self.owner.display_name or "a deleted user")
        return f"by {name}, {_day(self.creation_date)}, score {self.score}"


class _Page(Struct):
    items: list[_Post]
    has_more: bool = False
    backoff: int = 0


def subject(url: Url, options: ReadOptions) -> str:
    """A question's addresses differ in their slugs."""
    found = _QUESTION.match(url.path)
    return f"{without_www(url.host)} {found.groups() if found else url.path} {_answer_in_path(url, options)}"


def _answer_in_path(url: Url, options: ReadOptions) -> int:
    """The site repeats it as the fragment, which is often lost on the way."""
    found = _ANSWER_AFTER_SLUG.fullmatch(url.path)
    return int(found[1]) if found and not options.section else 0


async def read(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    if not (found := _QUESTION.match(url.path)):
        return None
    number, linked = int(found[2]), _answer_in_path(url, options)
    if found[1]:
        linked = number
        number = next((each.question_id for each in await _posts(context, url, "answers/{}", [linked])), 0)
    if not (number and (questions := await _posts(context, url, "questions/{}", [number]))):
        return None
    answers = await _posts(context, url, "questions/{}/answers", [number])
    receipt = SiteReceipt(counts=[Count("answer", len(answers))])
    try:
        comments = await _posts(context, url, "posts/{}/comments", [number, *(each.answer_id for each in answers)])
        receipt.counts.append(Count("comment", len(comments)))
    except Declined:
        comments, receipt.unread = [], ["comments"]
    answers.sort(key=lambda each: (each.answer_id != linked, not each.is_accepted))
    notices = []
    if linked and not any(each.answer_id == linked for each in answers):
        notices.append("the answer that the link names is not in it")
    thread = _thread(questions[0], answers, comments, linked)
    document = await thread.document(url.resource, receipt)
    return Reading(document=document, url=url.resource, method=Method.STACK_EXCHANGE, notices=notices)


def _thread(question: _Post, answers: list[_Post], comments: list[_Post], linked: int) -> Thread:
    thread = Thread(unescape(question.title or "Question"))
    by_post: defaultdict[int, list[_Post]] = defaultdict(list)
    for comment in sorted(comments, key=lambda each: each.creation_date):
        by_post[comment.post_id].append(comment)

    def add_comments(post_id: int) -> None:
        for each in by_post[post_id]:
            thread.post(f"Comment {each.byline}", each.html, anchor=f"comment{each.comment_id}_{post_id}", level=3)

    thread.add(f"Asked {question.byline}. Tags: {', '.join(question.tags or ())}")
    if question.closed_date:
        thread.add(f"Closed on {_day(question.closed_date)}: {unescape(question.closed_reason or 'no reason given')}.")
    thread.add(question.html)
    add_comments(question.question_id)
    for answer in answers:
        label = "accepted answer" if answer.is_accepted else "answer"
        if answer.answer_id == linked:
            label = f"linked {label}"
        start = len(thread.parts)
        thread.post(f"{label.capitalize()} {answer.byline}", answer.html)
        add_comments(answer.answer_id)
        for anchor in (str(answer.answer_id), f"answer-{answer.answer_id}"):
            thread.name_since(start, anchor)
    return thread


def _day(timestamp: int) -> date:
    return datetime.fromtimestamp(timestamp, UTC).date()


async def _posts(context: Context, url: Url, method: str, ids: list[int]) -> list[_Post]:
    """`method` is a path with `{}` for the ids. Declines rather than return only some."""
    posts: list[_Post] = []
    for first in range(0, len(ids), _MOST_IDS):
        for number in range(1, _MOST_PAGES + 1):
            page = await _page(context, url, method, ids[first : first + _MOST_IDS], number)
            posts += page.items
            if not page.has_more:
                break
        else:
            raise Declined("the thread is too long for Stack Exchange's API")
    return posts


async def _page(context: Context, url: Url, method: str, ids: list[int], number: int) -> _Page:
    base = context.settings.stackexchange_url.rstrip("/")
    pause = _BACKOFFS.get(base + method, 0) - time.monotonic()
    if pause > context.deadline.remaining / 2:
        raise Declined("Stack Exchange's API asks for a pause")
    await asyncio.sleep(max(pause, 0))
    endpoint = f"{base}/{method.format(';'.join(map(str, ids)))}"
    params = {"site": without_www(url.host), "filter": "withbody", "sort": "votes", "pagesize": 100, "page": number}
    try:
        page = await parse_reply(await context.http.service("GET", endpoint, params=params), _Page)
    except Error:
        page = None
    if not page:
        raise Declined("Stack Exchange's API is down or at its limit")
    if page.backoff:
        _BACKOFFS[base + method] = time.monotonic() + page.backoff
    return page
