"""HTML to Markdown: the page's main content, in its own words."""

import re

import turbohtml

from webken.model.document import Anchor, Document

_MARK = re.compile("\ufdd0(\\d+)\ufdd1")


def convert_html(text: str, *, url: str | None = None, raw: bool = False, abs_links: bool = True) -> Document:
    page = turbohtml.parse(text.replace("\ufdd0", ""), positions=False)
    base = page.base_url(url or "")
    title = page.select_one("title")
    alternate = page.select_one("link[rel=alternate][type='text/markdown']")
    if url and abs_links:
        page.resolve_links(base)
    page.remove("script, style, template, svg, [hidden], a.headerlink")
    root = (None if raw else page.select_one("main, [role=main], article")) or page.select_one("body") or page
    if not raw:
        root.remove("nav, footer")
    names = []
    for element in root.select("h1, h2, h3, h4, h5, h6, dt[id]"):
        section = element.closest("section[id]")
        if name := element.attr("id") or (section and section.attr("id")):
            element.append(turbohtml.Text(f"\ufdd0{len(names)}\ufdd1"))
            names.append(name)
    pieces = _MARK.split(root.to_markdown())
    markdown = pieces[0]
    anchors = []
    for number, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        anchors.append(Anchor(names[int(number)], markdown.rfind("\n") + 1))
        markdown += piece
    return Document(
        markdown=markdown,
        kind="html",
        url=url,
        title=title.text.strip() if title else None,
        anchors=anchors,
        markdown_alternate=alternate.attr("href") if alternate else None,
    )
