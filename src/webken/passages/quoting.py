"""A Document that quotes the sections of ranked hits, each under its own address."""

from collections.abc import Sequence

from webken.model.document import Anchor, Document
from webken.passages.hits import Hit
from webken.passages.pieces import Piece
from webken.policy.urls import link_to


def address_of(hit: Hit) -> str:
    source, piece = hit.entry.source, hit.entry.piece
    # A passage is shown from its section's opening.
    anchor = hit.section[0].anchor if hit.section and piece.path else piece.anchor
    if piece.address or not anchor or "://" not in source:
        return piece.address or source
    return link_to(source, anchor)


def quoting_document(hits: Sequence[Hit]) -> Document:
    """Best first. It holds all that a reply could show of them, whatever that reply's budget."""
    sections: dict[tuple[str, int], tuple[Hit, dict[int, Piece]]] = {}
    taken: set[tuple[str, int]] = set()
    for hit in hits:
        for piece in (*hit.section, hit.entry.piece):
            if (hit.entry.source, piece.number) not in taken:
                taken.add((hit.entry.source, piece.number))
                sections.setdefault((hit.entry.source, hit.entry.piece.section), (hit, {}))[1][piece.number] = piece
    texts, cited, offset = [], [], 0
    for hit, pieces in sections.values():
        cited.append(Anchor(address_of(hit), offset))
        texts.append(_section(hit, pieces))
        offset += len(texts[-1])
    return Document(markdown="".join(texts), cited=cited)


def _section(hit: Hit, pieces: dict[int, Piece]) -> str:
    path, address = hit.entry.piece.path, address_of(hit)
    blocks = [f"## {' > '.join(path)}\n{address}" if path else f"## {address}"]
    first = min(pieces)
    for number in sorted(pieces):
        if number > first and number - 1 not in pieces:
            blocks.append("[…]")
        if heading := pieces[number].heading if number > first else pieces[number].long_heading:
            blocks.append(heading)
        blocks.append(pieces[number].text.strip("\n"))
    return "\n\n".join(blocks) + "\n\n"
