"""A gist: its files and its comments."""

import base64
import re

from msgspec import Struct

from webken.extract.decoding import decode
from webken.extract.languages import language_of_name
from webken.extract.sniffing import is_binary
from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.posts import Post, User, part
from webken.reading.sites.threads import Code, Thread
from webken.workers.off_loop import run_off_loop


class _File(Struct):
    content: str | None = None
    encoding: str | None = None
    truncated: bool | None = None
    raw_url: str | None = None


class _Gist(Struct):
    files: dict[str, _File]
    truncated: bool | None = None
    description: str | None = None
    owner: User | None = None
    comments: int | None = None


async def read_gist(api: Api, address: Address) -> Document:
    gist = await api.get(f"gists/{'/'.join(address.rest)}", _Gist)
    thread, receipt = Thread(gist.description or "Gist"), SiteReceipt(counts=[Count("file", len(gist.files))])
    for name, file in gist.files.items():
        anchor = "file-" + re.sub(r"[^\w]+", "-", name.lower()).strip("-")
        rest = f"GitHub cut this file short. All of it: {file.raw_url}" if file.truncated else None
        thread.post(name, await _content(name, file), rest, anchor=anchor)
    if any(file.truncated for file in gist.files.values()):
        receipt.left_out.append("the ends of long files")
    if gist.truncated:
        receipt.left_out.append("further files, which GitHub does not list,")
    path = f"gists/{address.rest[0]}/comments"
    comments = await part(receipt, "comments", api.every(path, list[Post])) if gist.comments else []
    if comments is not None:
        receipt.counts.append(Count("comment", len(comments), gist.comments))
    for comment in comments or ():
        thread.post(f"Comment {comment.byline}", comment.body, anchor=f"gistcomment-{comment.id}")
    return await thread.document(address.url.resource, receipt, gist.owner.login if gist.owner else None)


def _decoded(encoded: str) -> str | None:
    """None for a binary file."""
    letters = "".join(encoded.split())
    data = base64.b64decode(letters[: len(letters) // 4 * 4])
    return None if is_binary(data[:1024]) else decode(data, "text/plain")


async def _content(name: str, file: _File) -> Code | str:
    content = file.content or ""
    text = await run_off_loop(len(content), _decoded, content) if file.encoding == "base64" else content
    if text is None:
        return f"A binary file: {file.raw_url}"
    language = language_of_name(name) or "text"
    return text if language == "markdown" else Code(text, language)
