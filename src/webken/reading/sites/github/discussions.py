"""Discussions, which only the GraphQL API has. It takes no caller without a login."""

from msgspec import Struct

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.options import Declined
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api, Missing
from webken.reading.sites.github.posts import Named, Post, User
from webken.reading.sites.threads import Thread

_MOST_PAGES = 20
_POST = "author { login } body createdAt"
_COMMENT = f"{_POST} databaseId isAnswer"
_QUERY = f"""query($owner: String!, $name: String!, $number: Int!, $after: String) {{
  repository(owner: $owner, name: $name) {{ discussion(number: $number) {{
    {_POST} title closed category {{ name }}
    comments(first: 50, after: $after) {{
      totalCount pageInfo {{ hasNextPage endCursor }}
      nodes {{ {_COMMENT} replies(first: 100) {{ totalCount nodes {{ {_COMMENT} }} }} }}
    }}
  }} }}
}}"""


class _Cursor(Struct, rename="camel"):
    has_next_page: bool = False
    end_cursor: str | None = None


class _Comments(Struct, rename="camel"):
    total_count: int = 0
    nodes: "list[_Comment]" = []
    page_info: _Cursor | None = None


class _Comment(Struct, rename="camel"):
    author: User | None = None
    body: str = ""
    created_at: str = ""
    database_id: int | None = None
    is_answer: bool = False
    replies: _Comments | None = None

    @property
    def byline(self) -> str:
        return Post(user=self.author, created_at=self.created_at).byline


class _Discussion(_Comment, kw_only=True):
    title: str
    closed: bool = False
    category: Named
    comments: _Comments


class _Repository(Struct):
    discussion: _Discussion | None = None


class _Data(Struct):
    repository: _Repository | None = None


async def read_discussion(api: Api, address: Address) -> Document:
    discussion = page = await _page(api, address, None)
    comments = [*page.comments.nodes]
    for _ in range(_MOST_PAGES):
        if not ((cursor := page.comments.page_info) and cursor.has_next_page):
            break
        page = await _page(api, address, cursor.end_cursor)
        comments += page.comments.nodes
    thread = Thread(f"{discussion.title} (#{address.rest[0]})")
    state = "closed" if discussion.closed else "open"
    thread.add(f"Discussion in {discussion.category.name}, {state}. Opened {discussion.byline}.")
    thread.add(discussion.body)
    shown, total = 0, discussion.comments.total_count
    for comment in comments:
        replies = comment.replies or _Comments()
        for each in (comment, *replies.nodes):
            label, level = ("Comment", 2) if each is comment else ("Reply", 3)
            heading = f"{'Chosen answer' if each.is_answer else label} {each.byline}"
            thread.post(heading, each.body, anchor=f"discussioncomment-{each.database_id}", level=level)
        shown, total = shown + 1 + len(replies.nodes), total + replies.total_count
    receipt = SiteReceipt(counts=[Count("comment", shown, total)], left_out=["reactions", "any poll"])
    return await thread.document(address.url.resource, receipt)


async def _page(api: Api, address: Address, after: str | None) -> _Discussion:
    if not api.token:
        raise Declined("GitHub's API gives discussions only to a login")
    owner, name = address.repository.split("/")
    variables = {"owner": owner, "name": name, "number": int(address.rest[0]), "after": after}
    repository = (await api.query(_QUERY, variables, _Data)).repository
    if not (repository and repository.discussion):
        raise Missing.at(f"{address.repository}/discussions/{address.rest[0]}", has_token=True)
    return repository.discussion
