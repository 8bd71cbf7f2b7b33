"""Writing a discussion as one Document, with an anchor for each post."""

from webken.model.document import Anchor, Document
from webken.model.receipts import SiteReceipt
from webken.model.text import shorten
from webken.passages.layout import scan


class Thread:
    def __init__(self, title: str) -> None:
        self._title = shorten(title, 300)
        self._parts: list[str] = []
        self._length = 0
        self._anchors: list[Anchor] = []
        self.add(f"# {self._title}")

    def add(self, markdown: str | None) -> None:
        if not (text := (markdown or "").replace("\r\n", "\n").strip("\n").rstrip()):
            return
        # A fence that one post leaves open must not swallow the next.
        blocks = scan(text).blocks
        if blocks and blocks[-1].closing and blocks[-1].body_end == len(text):
            text += f"\n{blocks[-1].closing}"
        self._parts.append(text)
        self._length += len(text) + 2

    def post(self, heading: str, *bodies: str | None, anchor: str = "", level: int = 2) -> None:
        start = self._length
        self.add(f"{'#' * level} {shorten(heading, 300)}")
        for body in bodies:
            self.add(body)
        if anchor:
            # With its end, since a post's own headings may outrank ours.
            self._anchors.append(Anchor(anchor, start, self._length - 2))

    def document(self, url: str, receipt: SiteReceipt, author: str | None = None, date: str | None = None) -> Document:
        markdown = "\n\n".join(self._parts) + "\n"
        return Document(
            markdown=markdown,
            url=url,
            title=self._title,
            author=author,
            date=date,
            anchors=self._anchors,
            receipt=receipt,
        )
