"""Writing a discussion as one Document, with an anchor for each post."""

from webken.model.document import Anchor, Document
from webken.model.receipts import SiteReceipt
from webken.model.text import shorten
from webken.passages.layout import scan


class Thread:
    def __init__(self, title: str) -> None:
        self._title = shorten(title, 300)
        self._parts: list[str] = []
        self.length = 0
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
        self.length += len(text) + 2

    def post(self, heading: str, *bodies: str | None, anchor: str = "", level: int = 2) -> None:
        start = self.length
        self.add(f"{'#' * level} {shorten(heading, 300)}")
        for body in bodies:
            self.add(body)
        if anchor:
            self.name_since(start, anchor)

    def name_since(self, start: int, anchor: str) -> None:
        """Names all that was added since `length` was `start`. With its end: a post's headings may outrank ours."""
        self._anchors.append(Anchor(anchor, start, self.length - 2))

    def document(self, url: str, receipt: SiteReceipt, author: str | None = None, date: str | None = None) -> Document:
        markdown = "\n\n".join(self._parts) + "\n"
        return Document(
            markdown=markdown,
            url=url,
            title=self._title,
            author=author,
            date=date,
            anchors=sorted(self._anchors, key=lambda anchor: anchor.start),
            receipt=receipt,
        )
