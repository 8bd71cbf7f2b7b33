"""A Docsify page's links name Markdown files. In the browser they lead to routes, and so they do here."""

import re
from collections.abc import Callable

from webken.passages.links import rewritten

# Escapes and code come first, so that what only looks like a link stays as it is.
_LINK = re.compile(
    r"\\.|(?P<ticks>`++).*?(?P=ticks)"
    r"|(?P<opening>!\[[^\[\]\n]{0,300}\]\(|\]\(|^ {0,3}\[(?!\^)[^\[\]\n]{1,200}\]: +)"
    r"""(?P<target>[^()<>\s]{1,2000})(?=\)|[ \t\r]*$| +["'](?![^"'\n]{0,300}:(?:ignore|include)))""",
    re.MULTILINE,
)


def with_targets(markdown: str, of_link: Callable[[str], str], of_image: Callable[[str], str]) -> str:
    def resolved(link: re.Match[str]) -> str:
        if not (opening := link["opening"]):
            return link[0]
        return opening + (of_image if opening.startswith("!") else of_link)(link["target"])

    return rewritten(markdown, _LINK, resolved)
