"""A pull request's conversation in order of time, with inline comments under the review that made them."""

from collections import defaultdict

from webken.reading.sites.github.posts import Post
from webken.reading.sites.threads import Code, Thread

_HUNK_LINES = 6


class Remark(Post):
    """An inline comment."""

    path: str | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: str | None = None
    diff_hunk: str | None = None
    in_reply_to_id: int | None = None
    pull_request_review_id: int | None = None

    @property
    def span(self) -> tuple[int, int]:
        """Its first and last line, or zeros for a comment on a whole file."""
        first, last = (self.start_line, self.line) if self.line else (self.original_start_line, self.original_line)
        # A range that starts in the old version may start at a higher number.
        return min(first or last or 0, last or 0), last or 0

    @property
    def place(self) -> str:
        first, last = self.span
        if not last:
            return f"{self.path}"
        place = f"{self.path}:{last}" if first == last else f"{self.path}:{first}-{last}"
        if self.side == "LEFT":
            place += " of the old version"
        return place if self.line else f"{place} (outdated)"

    @property
    def hunk(self) -> str:
        """GitHub's hunk ends at the last line commented on. Lines of the other version do not count to the span."""
        lines, (first, last) = (self.diff_hunk or "").split("\n"), self.span
        other_side = "+" if self.side == "LEFT" else "-"
        counted = [index for index, line in enumerate(lines) if not line.startswith(other_side)]
        start = min(counted[first - last - 1 :], default=0)
        return "\n".join(lines[max(0, min(start, len(lines) - _HUNK_LINES)) :])


def add_conversation(thread: Thread, comments: list[Post], reviews: list[Post], remarks: list[Remark]) -> int:
    """Returns the number of reviews. The API takes each reply for a review too, and those are not counted."""
    exchanges: defaultdict[object, list[Remark]] = defaultdict(list)
    for remark in remarks:
        exchanges[remark.in_reply_to_id or remark.id].append(remark)
    by_review: defaultdict[object, list[list[Remark]]] = defaultdict(list)
    for exchange in exchanges.values():
        by_review[exchange[0].pull_request_review_id].append(exchange)
    reviews = [each for each in reviews if each.body or _verdict(each) != "commented" or each.id in by_review]
    shown: set[object] = {None, *(each.id for each in reviews)}
    posts = [*((each, False) for each in comments), *((each, True) for each in reviews)]
    for post, is_review in sorted(posts, key=lambda pair: pair[0].time):
        if not is_review:
            thread.post(f"Comment {post.byline}", post.body, anchor=f"issuecomment-{post.id}")
            continue
        start = len(thread.parts)
        thread.post(f"Review {post.byline}: {_verdict(post)}", post.body)
        for exchange in by_review.pop(post.id, []):
            _add_exchange(thread, exchange, shown, level=3)
        thread.name_since(start, f"pullrequestreview-{post.id}")
    for unclaimed in by_review.values():
        for exchange in unclaimed:
            _add_exchange(thread, exchange, shown, level=2)
    return len(reviews)


def _verdict(review: Post) -> str:
    return (review.state or "").lower().replace("_", " ")


def _add_exchange(thread: Thread, exchange: list[Remark], reviews: set[object], level: int) -> None:
    first, *replies = exchange
    start, hunk = len(thread.parts), first.hunk
    thread.post(f"Inline comment on {first.place} {first.byline}", hunk and Code(hunk, "diff"), first.body, level=level)
    for reply in replies:
        reply_start = len(thread.parts)
        thread.post(f"Reply {reply.byline}", reply.body, anchor=f"discussion_r{reply.id}", level=level + 1)
        if reply.pull_request_review_id not in reviews:
            thread.name_since(reply_start, f"pullrequestreview-{reply.pull_request_review_id}")
    thread.name_since(start, f"discussion_r{first.id}")
