"""Which URLs are a site's pages."""

import re
from typing import NamedTuple

from webken.policy.urls import Url, parse_url, try_url

_PAGE_FILE = re.compile(r"\.(?:x?html?|mdx?|php|aspx?|txt|xml|inv)$", re.IGNORECASE)
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|js|mjs|map|json|xml|rss|atom|ya?ml|inv|pdf|epub|zip|gz|tgz|bz2|xz|zst"
    r"|whl|jar|exe|dmg|deb|rpm|msi|woff2?|ttf|otf|mp[34]|webm|ipynb|csv|wasm)$"
    # Sphinx's copies of sources and its generated lists, and whole sites in one file.
    r"|/_(?:sources|static|images|modules|downloads)/|/(?:genindex[^/]*|py-modindex\.html|llms(?:-\w+)?\.txt)/?$",
    re.IGNORECASE,
)
_ALIAS = re.compile(r"(?:/index(?:\.html?)?)?(?:\.mdx?)?/?$")
_LONGEST_PATH = 500
_DEEPEST = 12


class Link(NamedTuple):
    url: str
    hint: str = ""
    """Words that say what the page is about."""


def folder_of(url: Url) -> str:
    """`/docs`, `/docs/` and `/docs/intro.html` all name the site at `/docs/`."""
    path = url.path.rpartition("/")[0] if _PAGE_FILE.search(url.path) else url.path.rstrip("/")
    return parse_url(f"{url.origin}{path}/").href


def is_under(root: str, href: str) -> bool:
    return href.startswith(root) or href == root[:-1]


def page_at(root: str, link: str, base: str | None = None) -> str | None:
    """The link as the URL of one of this site's pages, if it is one."""
    url = try_url(link, base)
    if url and root.startswith("https:"):
        url = url.as_https()
    if url is None or not is_under(root, url.resource) or _NOT_A_PAGE.search(url.path):
        return None
    return url.resource if len(url.path) <= _LONGEST_PATH and url.resource[len(root) :].count("/") <= _DEEPEST else None


def page_key(url: str) -> str:
    """The same for `guide`, `guide/`, `guide/index.html` and `guide.md`."""
    return _ALIAS.sub("", url, count=1)
