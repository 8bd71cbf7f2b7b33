import pytest

from webken import convert

TEXT = "Café — 12 € 日本"


@pytest.mark.parametrize(
    ("data", "content_type", "expected"),
    [
        (TEXT.encode() + b" \xff " + TEXT.encode(), "text/plain", f"{TEXT} \ufffd {TEXT}"),
        (f'# Tags\n\n`<meta charset="windows-1252">` {TEXT}'.encode(), "text/markdown", TEXT),
        (TEXT.encode("utf-16"), "text/plain", f"\n{TEXT}"),
        (TEXT.encode("utf-8-sig"), "text/plain; charset=latin-1", f"\n{TEXT}"),
        ("Café 12 €".encode("cp1252"), "text/plain; charset=iso-8859-1", "Café 12 €"),
        ('<meta charset="windows-1252"><p>Café 12 €'.encode("cp1252"), "text/html", "Café 12 €"),
    ],
)
def test_only_html_heeds_a_meta_tag_and_a_bad_byte_costs_one_character(data, content_type, expected):
    assert expected in convert(data, content_type=content_type).markdown


@pytest.mark.parametrize(
    ("body", "obstacle"),
    [
        ("Sorry, this page does not exist. Try the [index](/).", "not_found"),
        ("The `NotFound` error means that a record is missing.", None),
        ("It is raised when a record is missing.", None),
    ],
)
def test_a_document_about_a_missing_record_is_no_missing_page(body, obstacle):
    assert convert(f"# Not Found\n\n{body}", content_type="text/markdown").obstacle == obstacle
