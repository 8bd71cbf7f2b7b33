"""The parts of a site that repeat its real pages: translations, other versions, print pages and private modules."""

import re
from collections import defaultdict
from collections.abc import Collection

from webken.libraries.site.data import LeftOut
from webken.libraries.versions import numbers_of

_LANGUAGES = (
    "ar bg bn ca cn cs da de el en es fa fi fr he hi hr hu id it ja jp ko kr nl no pl pt ro ru sk sr sv th tr uk vi zh"
)
_LANGUAGE = re.compile(rf"({_LANGUAGES.replace(' ', '|')})(?:[-_](?:[a-z]{{2}}|han[st]))?", re.IGNORECASE)
RELEASED = ("stable", "latest", "current")
_VERSION = re.compile(
    r"(?:v|version[-_]?|release-)?\d+(?:\.(?:\d+|x))+(?:[-.]?[a-z]+\.?\d*)?|v\d+|\d{1,2}"
    r"|stable|latest|current|next|dev|devel|main|master|nightly|canary|beta|unstable|pre-release"
)
_PRINT_PAGE = re.compile(
    r"(?:^|/)(?:_?print(?:[-_]page)?|single-?(?:html|page)|all-in-one)(?:\.html?|/index\.html|/)?$"
)
_PRIVATE_MODULE = re.compile(r"(?:^|[/.])_[a-z]")
# The lists of names that Javadoc, Doxygen and Haddock make. Up to half of their lines describe the link above.
_NAME_LIST = re.compile(
    r"(?:^|/)(?:index-all|index-files/[^/]+|all(?:classes|packages)(?:-\w+)?|(?:overview|package)-tree|package-use"
    r"|class-use/[^/]+|(?:class|struct|union|interface)[^/]+-members|namespacemembers\w*|doc-index[^/]*)\.html$"
)
# Those of Doxygen, rustdoc, Texinfo and DocBook have addresses that a chapter may have too.
_MAYBE_NAME_LIST = re.compile(r"(?:^|/)(?:(?:functions|globals)(?:_\w+)?|all|(?:\w+-)*Index|ix\d+)\.html$")
_LINKED_LINES, _LINKED_LINES_IN_DOUBT = 0.3, 0.9
_LEAST_TWINS = 2
# An old version has many pages that were since renamed.
_LEAST_SHARE_OF_TWINS = 1 / 3


def language_of(segment: str) -> str | None:
    found = _LANGUAGE.fullmatch(segment)
    return found[1].lower() if found else None


def is_variant_folder(segment: str) -> bool:
    return bool(_VERSION.fullmatch(segment) or language_of(segment))


def version_named(path: str) -> str | None:
    """By a folder of this path. `latest` does not say which, and a bare number may be a chapter."""
    names = (each for each in reversed(path.split("/")) if _VERSION.fullmatch(each))
    return next((name for name in names if name not in RELEASED and not name.isdigit()), None)


def is_print_page(path: str) -> bool:
    return bool(_PRINT_PAGE.search(path))


def is_name_list(path: str, markdown: str) -> bool:
    """It names everything and explains nothing."""
    is_usual = _NAME_LIST.search(path)
    if not (is_usual or _MAYBE_NAME_LIST.search(path)):
        return False
    least = _LINKED_LINES if is_usual else _LINKED_LINES_IN_DOUBT
    lines = [line for line in markdown.splitlines() if any(map(str.isalpha, line)) and not line.startswith("#")]
    return sum("](" in line for line in lines) >= least * len(lines) > 0


def may_yield(path: str, language: str) -> bool:
    """Going by its address alone, so it is only read later, and gives way where another page says the same."""
    folders = [each for each in path.split("/")[:-1] if language_of(each) != language and each not in RELEASED]
    return any(map(is_variant_folder, folders)) or is_print_page(path) or bool(_PRIVATE_MODULE.search(path))


def originals_of(path: str, own_language: str, wanted: str) -> list[str]:
    """Where the page would be that this one translates, if its address names the language that it declares."""
    steps = path.split("/")
    for index, step in enumerate(steps):
        if own_language != wanted and language_of(step) == own_language:
            return ["/".join([*steps[:index], *instead, *steps[index + 1 :]]) for instead in ([], [wanted])]
    return []


def variant_folders(paths: Collection[str], language: str) -> dict[str, LeftOut]:
    """The folders that mirror a better one. A name alone proves nothing: `cs/` may be C#, and `v1/` the only API."""
    siblings: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in paths:
        steps = path.split("/")
        for index, step in enumerate(steps):
            if is_variant_folder(step):
                parent = "".join(f"{each}/" for each in steps[:index])
                siblings[parent][step].add("/".join(steps[index + 1 :]))
    every, found = set(paths), {}
    for parent, folders in siblings.items():
        in_better: set[str] = set()
        for name in sorted(folders, key=lambda name: _preference(name, language), reverse=True):
            pages = folders[name]
            twins = sum(page in in_better or f"{parent}{page}".rstrip("/") in every for page in pages)
            if twins >= max(_LEAST_TWINS, _LEAST_SHARE_OF_TWINS * len(pages)):
                found[f"{parent}{name}/"] = LeftOut.TRANSLATION if language_of(name) else LeftOut.OTHER_VERSION
            # Numbered chapters have pages of one name too, and languages that are all foreign have no original.
            if not name.isdigit() and language_of(name) in (None, language):
                in_better |= pages
    return found


def _preference(name: str, language: str) -> tuple[int, ...]:
    if language_of(name) == language:
        return (3,)
    if name in RELEASED:
        return (2, -RELEASED.index(name))
    return (1, *numbers) if (numbers := numbers_of(name)) else (0,)
