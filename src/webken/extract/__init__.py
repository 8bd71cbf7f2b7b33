"""From bytes to a Document. Pure: nothing here reads a file or the network."""

from webken.extract.decoding import read_html, read_text
from webken.extract.sniffing import Format, data_form, language_of, sniff
from webken.extract.text import convert_markdown, convert_text
from webken.model.document import Document
from webken.model.errors import Error


def convert(
    data: bytes | str,
    *,
    url: str | None = None,
    content_type: str | None = None,
    raw: bool = False,
    abs_links: bool = True,
    pages: str | None = None,
    password: str | None = None,
) -> Document:
    """Convert HTML, Markdown, text, data, an archive, a PDF, or an Office or EPUB file. The bytes decide which it is.

    `url` resolves relative links. `raw` keeps a whole page, or gives a PDF's plain text layer or a data file's source.
    """
    if isinstance(data, str):
        # The text is decoded already, so a charset that it or its content type names no longer holds.
        data, content_type = data.encode(errors="replace"), f"{(content_type or '').partition(';')[0]}; charset=utf-8"
    match sniff(data, content_type, url):
        case Format.HTML:
            from webken.extract.html import convert_html

            text, undecoded = read_html(data, content_type)
            document = convert_html(text, url=url, raw=raw, abs_links=abs_links)
        case Format.MARKDOWN:
            text, undecoded = read_text(data, content_type)
            document = convert_markdown(text, url=url)
        case Format.TEXT:
            text, undecoded = read_text(data, content_type)
            document = _convert_source(text, url, content_type, raw)
        case Format.ARCHIVE:
            from webken.extract.data import convert_archive

            return convert_archive(data, url=url)
        case Format.PDF:
            from webken.extract.pdf import convert_pdf

            return convert_pdf(data, url=url, raw=raw, pages=pages, password=password)
        case Format.OFFICE:
            from webken.extract.office import convert_office

            return convert_office(data, url=url, raw=raw)
        case other:
            message = f"{url or 'The data'} is {'an image' if other is Format.IMAGE else 'binary'}, with no text."
            raise Error("unsupported", message, "Give HTML, text, a PDF, or a docx, xlsx, pptx or EPUB file.")
    document.undecoded = undecoded
    return document


def _convert_source(text: str, url: str | None, content_type: str | None, raw: bool) -> Document:
    language = language_of(text, content_type, url)
    fenced = convert_text(text, language, url=url)
    if form := data_form(text, language):
        from webken.extract.data import convert_data

        return convert_data(fenced, form, raw=raw)
    if language in ("toml", "xml"):
        from webken.extract.data import with_records

        return with_records(fenced, language)
    return fenced
