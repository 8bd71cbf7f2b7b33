"""Small PDFs, written by hand."""

import zlib
from typing import NamedTuple

FONTS = ("Helvetica", "Helvetica-Bold", "Courier")
CODED_FONTS = ("Unicode", "Unmapped", "SymbolMT", "Wingdings", "CMMI10")
"""These take any character. All but `Unmapped` say which it is, as a font that Word embeds does."""
WIDTH, HEIGHT = 612, 792
_FIRST_CODE = 36
_CIRCLE = [(1, 0.55), (0.55, 1), (0, 1), (-0.55, 1), (-1, 0.55), (-1, 0)]
_CIRCLE += [(-x, -y) for x, y in _CIRCLE]


class Text(NamedTuple):
    """A line in a place of its own. `y` counts points down from the top."""

    text: str
    x: float = 72
    y: float | None = None
    size: float = 11
    font: str = "Helvetica"


class Annotation(NamedTuple):
    """`box` is its left, top, right and bottom."""

    entries: str
    box: tuple


def field(box, entries):
    return Annotation(f"/Subtype/Widget{entries}", box)


def stroke(*points):
    """A line through these x and y."""
    places = [f"{x} {HEIGHT - y}" for x, y in zip(points[::2], points[1::2], strict=True)]
    return f"{places[0]} m {' l '.join(places[1:])} l S".encode()


def rectangle(left, top, right, bottom, paint="S"):
    return f"{left} {HEIGHT - bottom} {right - left} {bottom - top} re {paint}".encode()


def circle(x, y, radius, paint="S"):
    y, right = HEIGHT - y, x + radius
    arcs = [(x + radius * dx, y + radius * dy) for dx, dy in _CIRCLE]
    curves = (" ".join(f"{x} {y}" for x, y in arcs[start : start + 3]) + " c" for start in range(0, 12, 3))
    return f"{right} {y} m {' '.join(curves)} {paint}".encode()


def grid(xs, ys):
    return [*(stroke(x, ys[0], x, ys[-1]) for x in xs), *(stroke(xs[0], y, xs[-1], y) for y in ys)]


def table(rows, xs, top, step=16):
    return [
        Text(cell, x + 4, top + step * number)
        for number, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
        if cell
    ]


class Picture(NamedTuple):
    """Grey pixels that cover the page, as in a scan."""

    pixels: bytes
    width: int
    height: int


def make_pdf(*pages, title=None, bookmarks=()):
    """One argument a page: a string of lines, or a list of strings, `Text`, `Picture`, `Annotation` and operators.

    `bookmarks` holds (title, page number) pairs, or those and the x and y that they lead to.
    """
    objects = [b"", b""]

    def add(body):
        objects.append(body if isinstance(body, bytes) else body.encode())
        return len(objects)

    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    fonts = "".join(f"/{name} {add(font.format(name))} 0 R" for name in FONTS)
    codes = sorted({char for page in pages for item in page if _is_coded(item) for char in item.text})
    for name in CODED_FONTS if codes else ():
        mapping = "" if name == "Unmapped" else f"/ToUnicode {add(_stream('', _character_map(codes)))} 0 R"
        fonts += f"/{name} {add(_coded_font(name, mapping))} 0 R"
    page_ids, fields = [], ""
    for page in pages:
        items = page.split("\n") if isinstance(page, str) else page
        pictures = "".join(f"/Scan {add(_image(item))} 0 R" for item in items if isinstance(item, Picture))
        resources = f"/Resources<</Font<<{fonts}>>/XObject<<{pictures}>>>>"
        content = add(_stream("", _draw(items, codes)))
        notes = {add(_annotation(item)): item for item in items if isinstance(item, Annotation)}
        fields += "".join(f"{id} 0 R " for id, item in notes.items() if "/Widget" in item.entries)
        resources += f"/Annots[{' '.join(f'{id} 0 R' for id in notes)}]" if notes else ""
        page_ids.append(
            add(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]{resources}/Contents {content} 0 R>>")
        )

    outline = ""
    if bookmarks:
        root = add(f"<</Type/Outlines/First {len(objects) + 2} 0 R/Last {len(objects) + 1 + len(bookmarks)} 0 R>>")
        outline = f"/Outlines {root} 0 R"
        for index, (name, page, *place) in enumerate(bookmarks, 1):
            following = f"/Next {root + index + 1} 0 R" if index < len(bookmarks) else ""
            view = f"/XYZ {place[0]} {HEIGHT - place[1]} 0" if place else "/Fit"
            add(f"<</Title{_unicode(name)}/Parent {root} 0 R{following}/Dest[{page_ids[page - 1]} 0 R{view}]>>")
    info = add(f"<</Title{_unicode(title)}>>" if title else "<<>>")
    form = f"/AcroForm<</Fields[{fields}]>>" if fields else ""
    objects[0] = f"<</Type/Catalog/Pages 2 0 R{outline}{form}>>".encode()
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{id} 0 R' for id in page_ids)}]>>".encode()
    return _file(objects, info)


def _draw(items, codes):
    operators, y = [], 60
    for item in items:
        if isinstance(item, bytes):
            operators.append(item)
        elif isinstance(item, Picture):
            operators.append(f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do Q".encode())
        elif not isinstance(item, Annotation):
            line = Text(item) if isinstance(item, str) else item
            y = y + line.size * 1.25 if line.y is None else line.y
            if _is_coded(line):
                text = "".join(f"{codes.index(char) + _FIRST_CODE:04x}" for char in line.text)
            else:
                text = line.text.encode("cp1252").hex()
            operators.append(f"BT /{line.font} {line.size} Tf {line.x} {HEIGHT - y} Td <{text}> Tj ET".encode())
    return b"\n".join(operators)


def _is_coded(item):
    return isinstance(item, Text) and item.font in CODED_FONTS


def _coded_font(name, mapping):
    descriptor = f"/FontDescriptor<</FontName/{name}/Flags 4/FontBBox[0 -200 1000 800]/Ascent 800/Descent -200>>"
    system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
    glyphs = f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{name}/DW 550{system}{descriptor}>>"
    return f"<</Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/Identity-H/DescendantFonts[{glyphs}]{mapping}>>"


def _character_map(codes):
    pairs = " ".join(f"<{code:04x}><{ord(char):04x}>" for code, char in enumerate(codes, _FIRST_CODE))
    return f"1 begincodespacerange <0000><ffff> endcodespacerange {len(codes)} beginbfchar {pairs} endbfchar".encode()


def _annotation(item):
    left, top, right, bottom = item.box
    return f"<</Type/Annot{item.entries}/Rect[{left} {HEIGHT - bottom} {right} {HEIGHT - top}]>>"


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
