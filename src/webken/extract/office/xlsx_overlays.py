"""What lies over or around a sheet's cells: comments, checkboxes, shapes, headers and footers."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from webken.extract.fonts import TICKED, UNTICKED
from webken.extract.office.blocks import Block, Paragraph, cell_text, margin_blocks
from webken.extract.office.drawings import describe_picture, read_frame, read_text
from webken.extract.office.grid import Grid
from webken.extract.office.package import Part, child, is_on, to_int
from webken.extract.office.spans import comment

# A font, a colour, a size, or a letter for a style, a position or a field such as the page's number.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[A-Z])')


def read_comments(main: Part, sheet: Part) -> Iterator[tuple[str, str]]:
    """Each one's cell and Markdown. A thread is also saved as a note for older versions, which is passed over."""
    threads = sheet.related_root("threadedComment").findall("threadedComment")
    people = {person.get("id"): person.get("displayName") for person in main.related_root("person")} if threads else {}
    found = [(each.get("ref", ""), people.get(each.get("personId")), each.findtext("text", "")) for each in threads]
    threaded = {reference for reference, _, _ in found}
    notes = sheet.related_root("comments")
    authors = dict(enumerate(author.text for author in notes.iterfind("authors/author")))
    for note in notes.iterfind("commentList/comment"):
        if note.get("ref") not in threaded:
            author = authors.get(to_int(note.get("authorId")))
            text = "".join(piece.text or "" for piece in note.iter("t")).removeprefix(f"{author}:")
            found.append((note.get("ref", ""), author, text))
    for reference, author, text in found:
        sheet.counts["comments"] += 1
        yield reference, comment(author, cell_text(" ".join(text.split()))).text


def add_checkboxes(sheet: Part, grid: Grid) -> None:
    """Each in the cell that it starts in. They are kept in VML, which Excel writes more like HTML than XML."""
    for part in sheet.related("vmlDrawing"):
        with sheet.package.open(part.name) as file:
            source = file.read().decode(errors="replace")
        if '"Checkbox"' not in source and '"Radio"' not in source:
            continue
        import turbohtml

        for shape in turbohtml.parse(source).iter_elements("v:shape"):
            controls = [
                data for data in shape.iter_elements("x:clientdata") if data.attr("objecttype") in ("Checkbox", "Radio")
            ]
            if not controls:
                continue
            place = [to_int(number) for anchor in shape.iter_elements("x:anchor") for number in anchor.text.split(",")]
            column, _, row, _, _, _, last_row, _ = [*place, *[0] * 8][:8]
            is_ticked = any(state.text.strip() == "1" for state in shape.iter_elements("x:checked"))
            label = " ".join(word for box in shape.iter_elements("v:textbox") for word in box.text.split())
            # A box is taller than its row, and so often starts in the row above.
            grid.put((row + last_row) // 2 + 1, column + 1, f"{TICKED if is_ticked else UNTICKED} {cell_text(label)}")


def read_drawings(sheet: Part) -> Iterator[Block]:
    for part in sheet.related("drawing"):
        for shape in part.root.iter():
            if shape.tag not in ("sp", "pic", "graphicFrame") or is_on(child(shape, "*/cNvPr").get("hidden")):
                continue
            if shape.tag == "sp":
                yield from read_text(part, child(shape, "txBody"))
            elif shape.tag == "pic":
                yield Paragraph([describe_picture(part, child(shape, "*/cNvPr"))])
            else:
                yield from read_frame(part, shape)


def read_margins(margins: Element) -> Iterator[Block]:
    for element in margins:
        pieces = (_MARGIN_CODE.sub(" ", piece) for piece in (element.text or "").split("&&"))
        text = " ".join("&".join(pieces).split())
        yield from margin_blocks("header" if element.tag.endswith("Header") else "footer", [cell_text(text)])
