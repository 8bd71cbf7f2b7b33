"""Whether Markdown at another address may stand for a page: only if it holds every block of the page's content."""

import re
import unicodedata
from html import unescape
from itertools import accumulate

from msgspec import structs

from webken.extract.decoding import read_text
from webken.extract.text import convert_markdown
from webken.model.document import Document
from webken.model.receipts import HtmlReceipt

# What two spellings of one text differ in: where links lead, images, tags, notes, and the marks that open a line.
_MARKUP = re.compile(
    r"!\[[^\[\]]*+\]\([^()]*+\)|\]\((?:[^()\n]++|\([^()\n]*+\))*+\)|\]\[[^\[\]\n]*+\]|\[\^[^\[\]\n]*+\]:?|<br ?/?>"
    r"|\{#[\w-]++\}|^title:|^:{3,}"
    r"|</?(?:a|b|i|em|strong|span|code|kbd|sup|sub|abbr)\b[^<>]*+>"
    r"|^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]) +)*+(?:`{3,}[^`\n]*+$)?",
    re.MULTILINE,
)
# Words, numbers with their signs and points, and the symbols that change what a line says.
_TOKEN = re.compile(
    r"(?<![\w-])-(?=\d)|\d+(?:[.,]\d+)*|[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]+|~~|[!<>=]=|(?<= )[<>](?= )"
    r"|[%€£¥₹±×≠≤≥∞\u2610-\u2612\u26a0\u26d4\u2705\u2713-\u2718\u274c\u274e]"
)
_MOST_GROWTH = 1.1
_MOST_FRONT_MATTER = 400
_MOST_MASTHEAD_LINES = 3
_LONGEST_MASTHEAD_LINE = 60


def twin_of(page: Document, data: bytes, content_type: str | None, is_declared: bool) -> Document | None:
    """The Markdown as the page's Document, or None if the page says something that it does not."""
    text, undecoded = read_text(data, content_type)
    twin = convert_markdown(_with_masthead(text, page.markdown), url=page.url)
    if twin.obstacle or not twin.markdown.strip():
        return None
    is_declaring_shell = is_declared and page.obstacle == "empty_shell"
    if not is_declaring_shell and (page.obstacle or undecoded or not _holds_every_block(twin.markdown, page.markdown)):
        return None
    twin.title = page.title or twin.title
    twin.left_out, twin.undecoded = page.left_out, undecoded
    if isinstance(page.receipt, HtmlReceipt) and not is_declaring_shell:
        # The Markdown lacks the page's comments and sidebars too, but the other counts are of our own conversion.
        twin.receipt = structs.replace(
            page.receipt, code_blocks_found=0, tables_found=0, hidden=0, is_loading=False, empty_folds=0
        )
    return twin


def _with_masthead(twin: str, page: str) -> str:
    """A template sets an author, a date or a link to the source under the title. The twin gets them from the page."""
    title, _, rest = twin.partition("\n\n")
    page_title, *blocks = page.split("\n\n", _MOST_MASTHEAD_LINES + 2)[:-1] or [""]
    if not title.startswith("# ") or _words(title) != _words(page_title):
        return twin
    opening = _words(rest.lstrip("\n").partition("\n\n")[0])
    for number, block in enumerate(blocks):
        if opening and _words(block) == opening:
            return "\n\n".join([title, *blocks[:number], rest])
        if "\n" in block or block.startswith(("# ", "## ", "### ", ">")) or len(_words(block)) > _LONGEST_MASTHEAD_LINE:
            break
    return twin


def _words(markdown: str) -> str:
    return " ".join(filter(None, _lines(markdown)))


def _holds_every_block(twin: str, page: str) -> bool:
    """Each line of the page must be whole lines of the twin, in order: "Do not run it" does not hold "Run it"."""
    lines, blocks = [line for line in _lines(twin) if line], [line for line in _lines(page) if line]
    text = " ".join(lines)
    # Much more is the whole site, or an older page with sections that have since been withdrawn.
    if not blocks or len(text) > _MOST_GROWTH * sum(len(block) + 1 for block in blocks) + _MOST_FRONT_MATTER:
        return False
    starts = {0, *accumulate(len(line) + 1 for line in lines)}
    position = 0
    for block in blocks:
        found = text.find(block, position)
        while found >= 0 and not (found in starts and found + len(block) + 1 in starts):
            found = text.find(block, found + 1)
        if found < 0:
            return False
        position = found + len(block)
    return True


def _lines(markdown: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", unescape(_MARKUP.sub(" ", markdown))).casefold().replace("−", "-")
    return [" ".join(_TOKEN.findall(line)) for line in plain.split("\n")]
