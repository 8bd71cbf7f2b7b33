"""Small PDFs, written by hand."""

import zlib
from typing import NamedTuple

FONTS = ("Helvetica", "Helvetica-Bold", "Courier")
WIDTH, HEIGHT = 612, 792


class Text(NamedTuple):
    """A line in a place of its own. `y` counts points down from the top."""

    text: str
    x: float = 72
    y: float | None = None
    size: float = 11
    font: str = "Helvetica"


class Picture(NamedTuple):
    """Grey pixels that cover the page, as in a scan."""

    pixels: bytes
    width: int
    height: int


def make_pdf(*pages, title=None, bookmarks=()):
    """One argument a page: a string of lines, or a list of strings, `Text`, `Picture` and bytes (drawing operators).

    `bookmarks` holds (title, page number) pairs.
    """
    objects = [b"", b""]

    def add(body):
        objects.append(body if isinstance(body, bytes) else body.encode())
        return len(objects)

    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    fonts = "".join(f"/{name} {add(font.format(name))} 0 R" for name in FONTS)
    page_ids = []
    for page in pages:
        items = page.split("\n") if isinstance(page, str) else page
        pictures = "".join(f"/Scan {add(_image(item))} 0 R" for item in items if isinstance(item, Picture))
        resources = f"/Resources<</Font<<{fonts}>>/XObject<<{pictures}>>>>"
        content = add(_stream("", _draw(items)))
        page_ids.append(
            add(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]{resources}/Contents {content} 0 R>>")
        )

    outline = ""
    if bookmarks:
        root = add(f"<</Type/Outlines/First {len(objects) + 2} 0 R/Last {len(objects) + 1 + len(bookmarks)} 0 R>>")
        outline = f"/Outlines {root} 0 R"
        for index, (name, page) in enumerate(bookmarks, 1):
            following = f"/Next {root + index + 1} 0 R" if index < len(bookmarks) else ""
            add(f"<</Title{_unicode(name)}/Parent {root} 0 R{following}/Dest[{page_ids[page - 1]} 0 R/Fit]>>")
    info = add(f"<</Title{_unicode(title)}>>" if title else "<<>>")
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{outline}>>".encode()
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{id} 0 R' for id in page_ids)}]>>".encode()
    return _file(objects, info)


def _draw(items):
    operators, y = [], 60
    for item in items:
        if isinstance(item, bytes):
            operators.append(item)
        elif isinstance(item, Picture):
            operators.append(f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do Q".encode())
        else:
            line = Text(item) if isinstance(item, str) else item
            y = y + line.size * 1.25 if line.y is None else line.y
            text = line.text.encode("cp1252").hex()
            operators.append(f"BT /{line.font} {line.size} Tf {line.x} {HEIGHT - y} Td <{text}> Tj ET".encode())
    return b"\n".join(operators)


def _unicode(text):
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def _image(picture):
    entries = f"/Subtype/Image/Width {picture.width}/Height {picture.height}/ColorSpace/DeviceGray/BitsPerComponent 8"
    return _stream(entries, picture.pixels)


def _stream(entries, data):
    packed = zlib.compress(data, 1)
    return f"<<{entries}/Filter/FlateDecode/Length {len(packed)}>>\nstream\n".encode() + packed + b"\nendstream"


def _file(objects, info):
    data, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R/Info {info} 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return bytes(data) + f"xref\n0 {size}\n{table}{trailer}".encode()
