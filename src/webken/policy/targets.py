"""What someone means by the text they gave: a URL, or a file. Nothing here looks a name up."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from webken.model.errors import Error
from webken.policy.addresses import reach_of_host
from webken.policy.urls import Url, parse_url, try_url

# Two letters at least, since C: is a drive; and no digits after it, since localhost:3000 is a host.
_SCHEME = re.compile(r"[a-z][a-z\d+-]+:(?!\d+([/?#]|$))|[a-z][a-z\d+.-]+://", re.IGNORECASE)
_HOST = re.compile(
    r"(?P<host>\[[\da-f:.]+\]|(?:[^\W_][\w-]*\.)*[^\W_][\w-]*\.?)(?P<port>:\d+)?(?P<rest>[/?#].*)?", re.I
)
_IPV4 = re.compile(r"\d+(\.\d+){3}")
_COMMON_DOMAINS = (
    "com org net edu gov mil int info biz dev app blog cloud page site tech tools wiki xyz news online run build "
    "codes design digital email guide help link live network pro rocks shop social software space store studio "
    "systems website world zone google test example localhost internal lan"
)
# Some of these are countries too, but `README.md` and `main.rs` are files far more often than sites.
_TWO_LETTER_FILES = "md py rs sh pl pm so cc ml ps tf mk ts js go rb gz xz bz cs hs kt db el ex jl rd nb hh vb fs"
_URL_IN_TEXT = re.compile(
    r"""https?://(?:\[[\da-f:.]+\])?(?:[^\s<>"`()\[\]|]|\([^\s<>"`()]{0,200}\))*""", re.IGNORECASE
)
_BARE_LOOPBACK = re.compile(r"(?<![\w./@:-])(?:localhost|127\.0\.0\.1|\[::1\]):\d+(?![\w@-]|\.\w)", re.IGNORECASE)


def interpret(text: str, exists: Callable[[str], bool]) -> Url | str:
    """The URL that the text names, or else the path of a local file."""
    text = text.strip()
    if not text:
        raise Error("bad_url", "The URL is empty.", "Give one like https://example.com/page, or a file's path.")
    if _SCHEME.match(text) and not exists(text):
        url = parse_url(text)
        return _path_of(url) if url.scheme == "file" else url
    if not exists(text) and "#" in text and exists(path := text.rpartition("#")[0]):
        return path
    if exists(text) or not _looks_like_host(text):
        return text
    plain = parse_url(f"http://{text}")
    return parse_url(f"https://{text}") if reach_of_host(plain.host) == "public" else plain


def _path_of(url: Url) -> str:
    if url.host:
        raise Error("refused", f"{url.shown} names a file on another machine.", "Give a local path.")
    return re.sub(r"^/(?=[A-Za-z]:/)", "", unquote(url.path))


def _looks_like_host(text: str) -> bool:
    if not (match := _HOST.fullmatch(text)):
        return False
    host = match["host"].lower().rstrip(".")
    if match["port"] or host == "localhost" or host.startswith(("www.", "[")) or _IPV4.fullmatch(host):
        return True
    name, _, ending = host.rpartition(".")
    if not name or not ending.isalpha():
        return False
    if len(ending) == 2:
        return (match["rest"] or "").startswith("/") or ending not in _TWO_LETTER_FILES.split()
    return ending in _COMMON_DOMAINS.split() or not ending.isascii()


def urls_in(text: str) -> Iterator[Url]:
    """The URLs that stand in a message or a page."""
    found = [match[0].rstrip(".,;:!?'*") for match in _URL_IN_TEXT.finditer(text)]
    found += [f"http://{match[0]}" for match in _BARE_LOOPBACK.finditer(text)]
    return (url for url in map(try_url, dict.fromkeys(found)) if url)
