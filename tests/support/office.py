"""The smallest Office and EPUB files that hold a sentence."""

import io
import zipfile

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONSHIP = f"{_SCHEMAS}/officeDocument/2006/relationships"


def _zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _link(kind, target):
    link = f'<Relationship Id="r1" Type="{_RELATIONSHIP}/{kind}" Target="{target}"/>'
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{link}</Relationships>'


def _package(main, kind, files):
    content_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    part = f'<Override PartName="/{main}" ContentType="{content_type}"/>'
    types = f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{part}</Types>'
    return _zipped({"[Content_Types].xml": types, "_rels/.rels": _link("officeDocument", main), **files})


def make_docx(text):
    body = (
        f'<document xmlns="{_SCHEMAS}/wordprocessingml/2006/main"><body><p><r><t>{text}</t></r></p></body></document>'
    )
    return _package("word/document.xml", "wordprocessingml.document", {"word/document.xml": body})


def make_xlsx(text, more_rows=""):
    names = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{_RELATIONSHIP}"'
    cell = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{text}</t></is></c></row>'
    files = {
        "xl/workbook.xml": f'<workbook {names}><sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _link("worksheet", "sheet.xml"),
        "xl/sheet.xml": f"<worksheet {names}><sheetData>{cell}{more_rows}</sheetData></worksheet>",
    }
    return _package("xl/workbook.xml", "spreadsheetml.sheet", files)


def make_pptx(text):
    names = f'xmlns="{_SCHEMAS}/presentationml/2006/main" xmlns:a="{_SCHEMAS}/drawingml/2006/main"'
    names += f' xmlns:r="{_RELATIONSHIP}"'
    slides = '<sldIdLst><sldId id="256" r:id="r1"/></sldIdLst>'
    shape = f"<sp><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
    files = {
        "ppt/presentation.xml": f"<presentation {names}>{slides}</presentation>",
        "ppt/_rels/presentation.xml.rels": _link("slide", "slide.xml"),
        "ppt/slide.xml": f"<sld {names}><cSld><spTree>{shape}</spTree></cSld></sld>",
    }
    return _package("ppt/presentation.xml", "presentationml.presentation", files)


def make_epub(text):
    container = '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    return _zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'{container}<rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{text}</p></body></html>',
        }
    )
