"""Small Office, OpenDocument and EPUB files, from pieces of their XML."""

import io
import zipfile

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONSHIP = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PREFIXES = f'xmlns:r="{_RELATIONSHIP}" xmlns:a="{_SCHEMAS}/drawingml/2006/main"'
LINK = "https://port.test/tides"


def _zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _links(links):
    """Each is named after its target."""
    items = "".join(
        f'<Relationship Id="{target}" Type="{_RELATIONSHIP}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for target, kind in links.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'


def _part(name, namespace, root, content, related, attributes=""):
    """The part, its links and the parts that they lead to. `related` maps a kind to its root's name and content."""
    folder, _, file = name.rpartition("/")
    names = f'xmlns="{_SCHEMAS}/{namespace}/2006/main" {_PREFIXES}'
    files = {name: f"<{root} {names} {attributes}>{content}</{root}>"}
    files |= {f"{folder}/{kind}.xml": f"<{tag} {names}>{xml}</{tag}>" for kind, (tag, xml) in related.items()}
    links = {f"{kind}.xml": kind for kind in related} | {LINK: "hyperlink"}
    return files | {f"{folder}/_rels/{file}.rels": _links(links)}


def _package(main, kind, files):
    content_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    part = f'<Override PartName="/{main}" ContentType="{content_type}"/>'
    types = f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{part}</Types>'
    return _zipped({"[Content_Types].xml": types, "_rels/.rels": _links({main: "officeDocument"}), **files})


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(*runs, properties=""):
    """Text that is not XML becomes a plain run."""
    return f"<p><pPr>{properties}</pPr>{''.join(each if each.startswith('<') else run(each) for each in runs)}</p>"


def docx(body, **related):
    files = _part("word/document.xml", "wordprocessingml", "document", f"<body>{body}</body>", related)
    return _package("word/document.xml", "wordprocessingml.document", files)


def make_docx(text):
    return docx(paragraph(text))


def sheet_rows(*rows):
    """A cell is text, a number, None, or XML."""

    def cell(value):
        if isinstance(value, str):
            return value if value.startswith("<") else f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    return "".join(row if isinstance(row, str) else f"<row>{''.join(map(cell, row))}</row>" for row in rows)


def xlsx(rows, *, around="", sheets="", on_sheet=None, **related):
    """One sheet. `sheets` lists it again under other names."""
    content = f'<sheets><sheet name="One" r:id="sheets/one.xml"/>{sheets}</sheets>'
    files = _part("xl/workbook.xml", "spreadsheetml", "workbook", content, related)
    links = {f"{kind}.xml": kind for kind in related} | {"sheets/one.xml": "worksheet"}
    files["xl/_rels/workbook.xml.rels"] = _links(links)
    data = f"<sheetData>{sheet_rows(*rows)}</sheetData>{around}"
    files |= _part("xl/sheets/one.xml", "spreadsheetml", "worksheet", data, on_sheet or {})
    return _package("xl/workbook.xml", "spreadsheetml.sheet", files)


def make_xlsx(text):
    return xlsx([[text]])


def shape(*paragraphs, placeholder="", attributes=""):
    properties = f"<nvSpPr><cNvPr {attributes}/><nvPr>{placeholder}</nvPr></nvSpPr>"
    texts = (each if each.startswith("<") else f"<a:r><a:t>{each}</a:t></a:r>" for each in paragraphs)
    return f"<sp>{properties}<txBody>{''.join(f'<a:p>{text}</a:p>' for text in texts)}</txBody></sp>"


def shapes(*items):
    return f"<cSld><spTree>{''.join(items)}</spTree></cSld>"


def pptx(*slides, hidden=(), **related):
    """Each slide is its shapes. Every one gets the `related` parts."""
    names = [f"slides/{number}.xml" for number in range(1, len(slides) + 1)]
    listing = "".join(f'<sldId r:id="{name}"/>' for name in names)
    content = f'<sldIdLst>{listing}</sldIdLst><sldSz cx="9000" cy="6000"/>'
    files = _part("ppt/presentation.xml", "presentationml", "presentation", content, {})
    files["ppt/_rels/presentation.xml.rels"] = _links(dict.fromkeys(names, "slide"))
    for number, (name, slide) in enumerate(zip(names, slides, strict=True), 1):
        files |= _part(
            f"ppt/{name}", "presentationml", "sld", shapes(slide), related, f'show="{int(number not in hidden)}"'
        )
    return _package("ppt/presentation.xml", "presentationml.presentation", files)


def make_pptx(text):
    return pptx(shape(text))


def odf(kind, body, styles="", masters=""):
    """`kind` is text, spreadsheet or presentation. One namespace stands for all of OpenDocument's."""
    names = 'xmlns="urn:oasis:names:tc:opendocument:xmlns:office:1.0"'
    content = f"<automatic-styles>{styles}</automatic-styles><body><{kind}>{body}</{kind}></body>"
    return _zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<document-content {names}>{content}</document-content>",
            "styles.xml": f"<document-styles {names}><master-styles>{masters}</master-styles></document-styles>",
        }
    )


def make_epub(text, hrefs=("a.xhtml",)):
    return epub(f"<p>{text}</p>", hrefs)


def epub(body, hrefs=("a.xhtml",), contents=("", "")):
    """`contents` are the attributes that the manifest gives the table of contents, and its text."""
    container = '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    items = "".join(f'<item id="{href}" href="{href}" media-type="application/xhtml+xml"/>' for href in hrefs)
    items += f'<item id="toc" href="toc.xml" {contents[0]}/>'
    spine = "".join(f'<itemref idref="{href}"/>' for href in hrefs)
    return _zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'{container}<rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>',
            "toc.xml": contents[1],
        }
    )
