from pathlib import PurePosixPath as P

import pytest

from webken import Error
from webken.policy.local_files import may_read_unasked
from webken.policy.patterns import parse_pattern
from webken.policy.redact import redact_url
from webken.policy.targets import interpret, urls_in
from webken.policy.urls import parse_url

URLS = {
    "example.com": "https://example.com/",
    " example.com/a b?q=ü ": "https://example.com/a%20b?q=%C3%BC",
    "bücher.de/straße": "https://xn--bcher-kva.de/stra%C3%9Fe",
    "docs.rs/serde": "https://docs.rs/serde",
    "example.com/README.md": "https://example.com/README.md",
    "localhost:3000": "http://localhost:3000/",
    "127.0.0.1:8000/x": "http://127.0.0.1:8000/x",
    "[::1]:8000": "http://[::1]:8000/",
    "example.com:8443": "https://example.com:8443/",
    "HTTP://Example.COM": "http://example.com/",
}
FILES = [
    "README.md",
    "./x",
    "../a.com",
    "/etc/hosts",
    "~/a.pdf",
    "docs/guide.pdf",
    "main.rs",
    "secret-plan.pdf",
    ".env",
]
FILES += ["Makefile", "my report.docx", "C:\\docs\\a.pdf", "data.parquet", "v1.2/notes.txt", "archive.tar.gz"]


@pytest.mark.parametrize(("text", "href"), URLS.items())
def test_text_that_names_a_url(text, href):
    assert interpret(text, lambda _: False).href == href


@pytest.mark.parametrize("text", FILES)
def test_text_that_names_a_file(text):
    assert interpret(text, lambda _: False) == text


def test_a_file_that_exists_wins_over_a_host():
    assert interpret("example.com", lambda _: True) == "example.com"


def test_a_file_url_is_a_path():
    assert interpret("file:///tmp/a%20b.pdf", lambda _: False) == "/tmp/a b.pdf"


@pytest.mark.parametrize(
    "text", ["http://[fe80::1%25eth0]/", "http://", "http://user:hunter2@a b/", "http://1.2.3.4.5/"]
)
def test_a_bad_url_is_named_without_its_password(text):
    with pytest.raises(Error, match="not a valid URL") as caught:
        parse_url(text)
    assert "hunter2" not in str(caught.value)


def test_urls_are_found_in_prose_and_markdown():
    text = "See https://a.test/x, [b](https://b.test/y_(z)) and <http://c.test>. Then open localhost:3000."
    expected = ["https://a.test/x", "https://b.test/y_(z)", "http://c.test/", "http://localhost:3000/"]
    assert [url.href for url in urls_in(text)] == expected


@pytest.mark.parametrize("text", ["*", "a*.test", "ftp://a.test", "user@a.test", "a.test/*", ""])
def test_a_bad_pattern_is_refused(text):
    with pytest.raises(Error, match="not an origin"):
        parse_pattern(text)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://u:p@a.test/?access_token=abc&page=2", "https://a.test/?access_token=REDACTED&page=2"),
        (
            "https://a.test/?X-Amz-Signature=f00#id_token=x",
            "https://a.test/?X-Amz-Signature=REDACTED#id_token=REDACTED",
        ),
        ("https://a.test/?x=" + "a1" * 20, "https://a.test/?x=REDACTED"),
        (
            "https://a.test/?state=open&code=404&keyword=a&author=b",
            "https://a.test/?state=open&code=404&keyword=a&author=b",
        ),
    ],
)
def test_redaction(url, shown):
    assert redact_url(url) == shown


@pytest.mark.parametrize(
    ("path", "cwd", "expected"),
    [
        ("/home/u/p/docs/a.PDF", "/home/u/p", True),
        ("/home/u/p/.env", "/home/u/p", False),
        ("/home/u/p/main.py", "/home/u/p", False),
        ("/home/u/p/.git/a.html", "/home/u/p", False),
        ("/home/u/p2/a.pdf", "/home/u/p", False),
        ("/home/u/a.pdf", "/home/u", False),
        ("/home/u/a.pdf", "/home", False),
        ("/srv/a.pdf", "/", False),
    ],
)
def test_files_that_need_no_prompt(path, cwd, expected):
    assert may_read_unasked(P(path), P(cwd), P("/home/u")) is expected
