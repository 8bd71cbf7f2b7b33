"""HTML to Markdown: the page's main content, in its own words.

parsing.py tidies the tree, blocks.py cuts it up, main_content.py chooses among the blocks and writer.py writes them.
"""

from webken.extract.html.blocks import Blocks
from webken.extract.html.headings import lead_with_headings, nest_folds, unlist_sections
from webken.extract.html.obstacles import find_obstacle
from webken.extract.html.paging import next_page
from webken.extract.html.parsing import read_page
from webken.extract.html.receipt import LeftOut, Tally
from webken.extract.html.writer import Writer
from webken.model.document import Document

# Scoring takes about 5 KB of memory a block. A page with more than this is a listing or a book, and is kept whole.
_MOST_BLOCKS = 40_000
_LONGEST_SIGNPOST = 500


def convert_html(text: str, *, url: str | None = None, raw: bool = False, abs_links: bool = True) -> Document:
    """The main content of a page, or with `raw` all that a reader can see of a page or a fragment."""
    body, metadata, hidden, popups, unfilled = read_page(text, url, raw=raw)
    page = Blocks(body)
    tally = Tally(body, page, next_page(page, metadata, url))
    main = None
    if not raw and 1 < len(page.blocks) <= _MOST_BLOCKS:
        from webken.extract.html.main_content import MainContent

        main = MainContent(page, metadata, popups)
    content = main.blocks if main else page.blocks
    obstacle = find_obstacle(text, page, content, metadata.titles)
    addresses = (metadata.base, url) if abs_links else (None, None)
    left_out = main.take_the_rest(Writer(*addresses)) if main else LeftOut()
    unlist_sections(body)
    nest_folds(body)
    lead_with_headings(body)
    writer = Writer(*addresses)
    writer.write(body)
    is_signpost = metadata.refresh and sum(len(block.text) for block in content) < _LONGEST_SIGNPOST
    return Document(
        markdown=writer.output.markdown(),
        kind="html",
        url=url,
        title=metadata.title(writer.heading),
        author=metadata.author,
        date=metadata.date,
        anchors=writer.output.anchors,
        left_out=left_out.markdown,
        receipt=tally.receipt(content, left_out, writer, hidden + writer.line.hidden, unfilled),
        obstacle=obstacle,
        markdown_alternate=metadata.markdown_alternate,
        moved_to=metadata.refresh if is_signpost else None,
    )
