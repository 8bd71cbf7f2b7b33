"""Which URLs are a site's pages."""

import re
from typing import NamedTuple

from webken.policy.urls import Url, parse_url, try_url

_PAGE_FILE = re.compile(r"\.(?:x?html?|mdx?|php|aspx?|txt|xml|inv)$", re.IGNORECASE)
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|js|mjs|map|json|xml|rss|atom|ya?ml|inv|pdf|epub|zip|gz|tgz|bz2|xz|zst"
    r"|whl|jar|exe|dmg|deb|rpm|msi|woff2?|ttf|otf|mp[34]|webm|ipynb|csv|wasm)$"
    # Sphinx's copies of sources and its generated lists, and whole sites in one file.
    r"|/_(?:sources|static|images|modules|downloads|llms-txt)/|/cdn-cgi/|/llms(?:-[\w-]+)?\.txt$"
    # The copies of sources that Javadoc, Doxygen, rustdoc and Haddock make.
    r"|/src-html/|_8[a-z]+_source\.html$|/src/.+\.rs\.html$|/src/(?-i:[A-Z])\w*(?:\.(?-i:[A-Z])\w*)+\.html$"
    r"|/(?:genindex[^/]*|py-modindex(?:\.html)?|404\.(?:html|md))/?$",
    re.IGNORECASE,
)
_ALIAS = re.compile(r"(?:/index(?:\.html?)?)?(?:\.mdx?)?/?(?:#!?/?)?$")
_NAMES_PAGE = re.compile(
    r"(?:\?(?:p|page(?![_-]?size)\w*|topic|article|doc|chapter)"
    # These name a record as often as a page, so they count only for a script that is known to show it.
    r"|/(?:index|doku|pmwiki|view|show|page|article|topic|docs?|help|faq|kb)?(?:\.\w+)?\?(?:id|title|name|n)"
    r")=(?!Special[:%])[^&;?]+$",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"(?:(?:utm_\w+|highlight|fbclid|gclid)=[^&]*&?)+")
_LONGEST_PATH = 500
_DEEPEST = 12


class Link(NamedTuple):
    url: str
    hint: str = ""
    """What the page, or a section of it, is called."""
    text: str = ""
    """What it says there, when the site's search index tells."""


def folder_of(url: Url) -> str:
    """`/docs`, `/docs/` and `/docs/intro.html` all name the site at `/docs/`."""
    path = url.path.rpartition("/")[0] if _PAGE_FILE.search(url.path) else url.path.rstrip("/")
    return parse_url(f"{url.origin}{path}/").href


def folders_above(url: Url) -> list[str]:
    """Its own folder first, and its origin's last."""
    steps = folder_of(url).removeprefix(url.origin).split("/")[:-1]
    return [f"{url.origin}{'/'.join(steps[:count])}/" for count in range(len(steps), 0, -1)]


def is_under(root: str, href: str) -> bool:
    return href.startswith(root) or href == root[:-1]


def is_in_folder(folder: str, url: str) -> bool:
    return f"{page_key(url)}/".startswith(folder)


def part_named(url: Url, root: str) -> str | None:
    """The folder below the root that this address names, unless it names one page's file."""
    path = parse_url(f"{page_key(url.resource)}/").path
    folder = parse_url(root).origin + path
    is_file = _PAGE_FILE.search(path[:-1]) or url.query
    return folder if folder.startswith(root) and folder != root and not is_file else None


def page_at(root: str, link: str, base: str | None = None, *, routes: bool = False) -> str | None:
    """The link as the URL of one of this site's pages, if it is one. `routes` is for an app's links."""
    url = try_url(link, base)
    if url and root.startswith("https:"):
        url = url.as_https()
    if url is None or not is_under(root, url.resource) or _NOT_A_PAGE.search(url.path):
        return None
    page = url.page.partition("?id=")[0] if routes and url.route else url.resource
    path = page[len(root) :]
    return page if len(path) <= _LONGEST_PATH and path.count("/") <= _DEEPEST else None


def page_named_by_query(address: str) -> str | None:
    """The page, if the query only names or decorates one. Others make endless variants, open an editor, or act."""
    bare, _, query = address.partition("?")
    if not query or _DECORATION.fullmatch(query):
        return bare
    return address if _NAMES_PAGE.search(address) else None


def page_key(url: str) -> str:
    """The same for `guide`, `guide/`, `guide/index.html` and `guide.md`."""
    return _ALIAS.sub("", url, count=1)


def path_in(root: str, url: str) -> str:
    """A page's path under the root, or its route."""
    return url[len(root) :].removeprefix("index.html#").lstrip("#!/")
