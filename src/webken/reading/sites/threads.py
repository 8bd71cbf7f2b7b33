"""Writing a discussion as one Document, with an anchor for each post."""

from itertools import accumulate
from typing import NamedTuple

from webken.extract.text import fence
from webken.model.document import Anchor, Document
from webken.model.receipts import SiteReceipt
from webken.model.text import shorten
from webken.passages.layout import scan
from webken.workers.off_loop import run_off_loop


class Markdown(NamedTuple):
    text: str


class Code(NamedTuple):
    text: str
    language: str


class Html(NamedTuple):
    text: str


Part = Markdown | Code | Html


class Thread:
    """Collects parts as they came. They are converted all at once, off the event loop."""

    def __init__(self, title: str) -> None:
        self._title = shorten(title, 300)
        self.parts: list[Part] = []
        self._spans: list[tuple[str, int, int]] = []
        self._places: list[tuple[str, int, int, int]] = []
        self.add(f"# {self._title}")

    def add(self, body: Part | str | None) -> None:
        if body:
            self.parts.append(Markdown(body) if isinstance(body, str) else body)

    def post(self, heading: str, *bodies: Part | str | None, anchor: str = "", level: int = 2) -> None:
        start = len(self.parts)
        self.add(f"{'#' * level} {shorten(heading, 300)}")
        for body in bodies:
            self.add(body)
        if anchor:
            self.name_since(start, anchor)

    def name_since(self, start: int, anchor: str) -> None:
        """Names the parts from number `start` on. With their end: a post's headings may outrank ours."""
        self._spans.append((anchor, start, len(self.parts)))

    def name_in_code(self, anchor: str, start: int, end: int) -> None:
        """Names these characters of the last part, which is Code with plain line ends."""
        self._places.append((anchor, len(self.parts) - 1, start, end))

    async def document(self, url: str, receipt: SiteReceipt, author: str | None = None) -> Document:
        markdown, starts = await run_off_loop(sum(len(part.text) for part in self.parts), _joined, self.parts, url)
        anchors = [Anchor(name, starts[first], starts[end] - 2) for name, first, end in self._spans]
        for name, part, start, end in self._places:
            code = markdown.index("\n", starts[part]) + 1
            anchors.append(Anchor(name, code + start, code + end))
        anchors.sort(key=lambda anchor: anchor.start)
        return Document(markdown=markdown, url=url, title=self._title, author=author, anchors=anchors, receipt=receipt)


def _joined(parts: list[Part], url: str) -> tuple[str, list[int]]:
    """The Markdown, and where each part starts in it."""
    texts = [_closed(_as_markdown(part, url)) for part in parts]
    starts = accumulate((len(text) + 2 if text else 0 for text in texts), initial=0)
    return "\n\n".join(filter(None, texts)) + "\n", list(starts)


def _as_markdown(part: Part, url: str) -> str:
    if isinstance(part, Html):
        from webken.extract.html import convert_html

        return convert_html(part.text, url=url, raw=True).markdown
    return fence(part.text, part.language) if isinstance(part, Code) else part.text


def _closed(markdown: str) -> str:
    """A fence that one post leaves open must not swallow the next."""
    text = markdown.replace("\r\n", "\n").strip("\n").rstrip()
    blocks = scan(text).blocks
    if blocks and blocks[-1].closing and blocks[-1].body_end == len(text):
        return f"{text}\n{blocks[-1].closing}"
    return text
