"""Which folder holds the site that a page belongs to."""

from collections import Counter
from collections.abc import Iterable

from webken.libraries.site.actions import may_act
from webken.libraries.site.front_page import FrontPage
from webken.libraries.site.scope import Link, folder_of, folders_above, is_under, page_key
from webken.libraries.site.variants import RELEASED, is_variant_folder, version_named
from webken.libraries.versions import numbers_of
from webken.policy.urls import Url, parse_url

_DOCS_FOLDERS = ("docs", "doc", "documentation", "manual", "handbook", "book")
_PAGES_OF_A_SECTION = 3
_SHARE_OF_MENU = 0.7


def root_of(asked: Url, landing: Url, front: FrontPage) -> str:
    """The folder that holds the site, of which the address that was asked for may be any page."""
    if front.root and is_under(front.root, landing.resource):
        return front.root
    folders = folders_above(landing)
    # A move to another host or scheme keeps the path.
    given = landing.origin + parse_url(folder_of(asked)).path
    if given in folders[1:]:
        # A site's own address leads on to a page of it, perhaps in one version and language, which are then the site.
        for folder in reversed(folders[: folders.index(given)]):
            if not is_variant_folder(_name_of(folder)):
                break
            given = folder
        return given
    menu, own = _other_pages(front.menu, landing), folders[0]
    if not front.is_generated and _count_under(own, menu) >= _PAGES_OF_A_SECTION:
        # The menu that lists the pages beside this one tells whether they are a site, or a chapter of one.
        menus = [_other_pages(each, landing) for each in front.menus]
        beside = max(menus, key=lambda each: (_count_under(own, each), len(each)), default=set[str]())
        if _count_under(own, beside) >= _PAGES_OF_A_SECTION:
            menu = beside
        elif not any(_name_of(folder) in _DOCS_FOLDERS for folder in folders):
            return own
    for folder in folders:
        name, held = _name_of(folder), _count_under(folder, menu)
        # A page may be called `current` or `id` too.
        is_only_a_page = not held and not numbers_of(name) and page_key(folder) == page_key(landing.resource)
        if held >= _SHARE_OF_MENU * len(menu) or name in _DOCS_FOLDERS:
            return folder
        if is_variant_folder(name) and not is_only_a_page:
            return folder
    return folders[-1]


def may_be_a_part(root: str, landing: Url, front: FrontPage) -> bool:
    """Nothing says that the site starts at this root, and its menu lists pages outside it."""
    if root == front.root or _name_of(root) in _DOCS_FOLDERS or is_variant_folder(_name_of(root)):
        return False
    outside = (link for link in _other_pages(front.menu, landing) if not is_under(root, link))
    return any(not root.startswith(f"{page_key(link)}/") for link in outside)


def in_release_folder(landing: Url, front: FrontPage) -> str | None:
    """The same page in `v1.2/`, where `stable/` is only a copy of that folder, with its links unchanged."""
    alias = next((folder for folder in folders_above(landing) if _name_of(folder) in RELEASED), None)
    menu = _other_pages(front.menu, landing)
    if not alias or _count_under(alias, menu):
        return None
    parent = alias.removesuffix(f"{_name_of(alias)}/")
    names = Counter(link[len(parent) :].partition("/")[0] for link in menu if link.startswith(parent))
    for name, count in names.most_common(1):
        if version_named(name) and numbers_of(name) and count >= max(_PAGES_OF_A_SECTION, _SHARE_OF_MENU * len(menu)):
            return f"{parent}{name}/{landing.resource[len(alias) :]}"
    return None


def _other_pages(menu: Iterable[str], landing: Url) -> set[str]:
    top, own = f"{landing.origin}/", folder_of(landing)
    pages = {link for link in menu if is_under(top, link) and page_key(link) != page_key(landing.resource)}
    # "Log out" stands in the menu, but is no sign that the site reaches up to it.
    return {link for link in pages if is_under(own, link) or not may_act(top, Link(link))}


def _count_under(folder: str, links: set[str]) -> int:
    return sum(is_under(folder, link) for link in links)


def _name_of(folder: str) -> str:
    return parse_url(folder).path.split("/")[-2]
