"""A package's own files, in web_docs' reply."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from webken.libraries.entries import Package
from webken.libraries.packages.files import Standing, is_private_module
from webken.libraries.packages.imported import imported_in
from webken.model.result import Budget, Part
from webken.model.text import Call, Quote, counted, shorten
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience

if TYPE_CHECKING:
    from webken.libraries.packages.answer import PackageAnswer

_CLIENTS = {"python": "pip", "node": "npm"}
_LANGUAGES = {"python": "Python", "node": "Node"}
_MOST_LISTED = 200
_PAGES_WITH_HEADINGS = 2
_NAMED_IN_STATUS = 3
_OWNERS_NAMED = 6
_KEYWORDS_NAMED = 6


def name_package(package: Package, *, is_standard: bool) -> str:
    if is_standard and package.ecosystem == "python":
        return f"Python {package.version}"
    return f"{package.name} {package.version}"


def package_status(answer: "PackageAnswer") -> str:
    copy, totals = answer.copy, answer.totals
    package = copy.package
    if copy.standing is Standing.DOWNLOADED:
        name = f"the {_LANGUAGES[package.ecosystem]} package {package.name} {package.version}"
        status = f"From {name}, downloaded with {_CLIENTS[package.ecosystem]} {_ago(totals.made)}"
    else:
        status = f"From its installed files, as they are now, under {copy.base}"
    if copy.companions:
        status += f", with the declarations of {', '.join(copy.companions)}"
    status += "."
    if totals.unread:
        status += f" Not read, being too large, unreadable or linked from outside: {counted(totals.unread, 'file')}."
    notes = (_on_followed, _on_missing, _on_symbol, _on_keywords, _on_unread)
    return " ".join([status, *(sentence for note in notes for sentence in note(answer))])


def _on_followed(answer: "PackageAnswer") -> Iterator[str]:
    if not (followed := answer.followed):
        return
    other, name = followed.copy, shorten(followed.name.name, 80)
    place = f", under {other.base}" if other.base != answer.copy.base else ""
    package = name_package(other.package, is_standard=other.is_standard)
    yield f"The package takes {name} from {shorten(followed.name.module, 80)}."
    yield f"The definition is that of {package}{place}."


def _on_missing(answer: "PackageAnswer") -> Iterator[str]:
    """Only what the look-up proved: no code is run, so a name that was not found is never said not to exist."""
    # Beside namesakes, the index may hold nothing else.
    read = "definitions" if answer.defining else counted(answer.totals.symbols, "definition")
    if (misparsed := answer.totals.misparsed) and (answer.mentioned or answer.undefined or answer.respelled):
        files = f"{counted(len(misparsed), 'file')} ({_some(misparsed, _NAMED_IN_STATUS)})"
        yield f"Declarations may have been missed in {files} that did not parse whole."
    if answer.mentioned:
        yield f"{shorten(answer.mentioned, 80)} was sought as text, as none of the {read} read has that name."
    if not answer.undefined:
        return
    owner, _, name = answer.undefined.rpartition(".")
    sought = answer.undefined
    if answer.taken_for:
        yield f"By its name alone, {shorten(owner, 80)} is taken to be of the type {shorten(answer.taken_for, 80)}."
        sought = f"{answer.taken_for}.{name}"
    yield f"{shorten(sought, 80)} is not among the {read} read."
    if answer.is_absent:
        yield f"The word {shorten(name, 80)} is nowhere in the package's source files."
    if answer.defining and not answer.origin:
        yield "Definitions of that name under another owner follow: check whether one is meant."


def _on_symbol(answer: "PackageAnswer") -> Iterator[str]:
    owner = shorten(answer.unknown_owner, 80)
    if answer.origin:
        module = answer.origin.module
        yield f"{shorten(answer.imported, 80)} is imported from {shorten(module, 80)}."
        if module.partition(".")[0] not in answer.copy.modules and not is_private_module(module):
            yield "Give that as `library`."
    elif answer.foreign_bases:
        bases = [_name_base(each) for each in answer.foreign_bases]
        yield f"It may be inherited from a class that was not read: {_some(bases, _NAMED_IN_STATUS)}."
    elif owner and answer.undefined:
        yield f"The members of {owner} are not known."
    elif answer.nickname and not owner:
        yield f"{shorten(answer.nickname, 80)} is taken to stand for the package."
    elif owner and answer.is_owner_a_module:
        yield f"{owner} is taken for a variable, not the module, so check which of these definitions is meant."
    elif owner:
        yield f"The type of {owner} is not known, so check which of these definitions is meant."
    if owner and answer.owners:
        yield f"Types with that member include {_some(answer.owners, _OWNERS_NAMED)}."
    if answer.gaps and not answer.origin and (place := answer.gaps.declared_at) and not answer.defining:
        yield f"The code declares that name, perhaps privately, at {shorten(place, 200)}."
    if answer.respelled:
        yield f"No definition that was read is spelled {shorten(answer.respelled, 80)}: these differ from it in case."
    if answer.shown_owner:
        yield f"{shorten(answer.shown_owner, 80)} itself is shown instead."
    if answer.other_name:
        yield f"{shorten(answer.other_name, 80)} is inherited or an alias: its definition bears another name."


def _on_keywords(answer: "PackageAnswer") -> Iterator[str]:
    if answer.unnamed_keywords:
        yield f"Not among the parameters of the first definition: {_some(answer.unnamed_keywords, _KEYWORDS_NAMED)}."
    if answer.absent_keywords:
        names = _some(answer.absent_keywords, _KEYWORDS_NAMED)
        yield f"Nowhere in the package's source files, so check before using as an option: {names}."


def _name_base(base: str) -> str:
    imported = imported_in(base)
    return f"{imported.name} of {imported.module}" if imported else base


def _on_unread(answer: "PackageAnswer") -> Iterator[str]:
    compiled = [each for each in answer.compiled if answer.undefined or not is_private_module(each)]
    if compiled and (answer.undefined or not answer.defining):
        yield f"Not read, being compiled with no stubs: {_some(compiled, _NAMED_IN_STATUS)}."
    if not (gaps := answer.gaps) or answer.origin:
        return
    if answer.passed_on:
        yield f"The package also passes on the names of {_some(answer.passed_on, _NAMED_IN_STATUS)}."
    if gaps.is_undeclared:
        yield "The package has no declarations, and its scripts may export more than was found."
    elif answer.copy.package.ecosystem == "python" or not gaps.is_absent:
        yield "Names that are made at run time are not seen."


def show_overview(answer: "PackageAnswer", library: str, room: Budget, audience: Audience) -> tuple[list[Part], str]:
    """Also the Markdown that it quotes."""
    package, totals, outline = answer.copy.package, answer.totals, answer.outline
    about = {
        "What it is": shorten(package.summary, 300),
        "Import": ", ".join(answer.copy.modules[:10]),
        "Docs": package.docs_url,
        "Source": package.repository,
    }
    head = [f"{label}: {shorten(text, 300)}" for label, text in about.items() if text]
    prefix = f"{answer.copy.modules[0]}." if answer.copy.modules else ""
    counts = f"Read: {counted(totals.files, 'file')}, with {counted(totals.symbols, 'symbol')}."
    version = {"version": package.version} if answer.copy.standing is Standing.DOWNLOADED else {}
    hint = f"Ask it: {audience.spell(Call('web_docs', {'library': library, 'query': '...', **version}))}"

    def markdown(count: int) -> str:
        lines = list(head)
        if outline and outline.pages:
            lines += ["", "Guides:"]
            for number, (file, headings) in enumerate(list(outline.headings.items())[: max(count // 4, 1)]):
                shown = _some(headings, count // 4) if number < _PAGES_WITH_HEADINGS else "".join(headings[:1])
                lines.append(f"- {file}: {shown}".removesuffix(": "))
            if (rest := outline.pages - min(len(outline.headings), max(count // 4, 1))) > 0:
                lines.append(f"- and {rest} more")
        if outline and outline.symbols:
            lines += ["", f"Main symbols: {_some([name.removeprefix(prefix) for name in outline.symbols], count)}"]
        if outline and outline.modules:
            lines += ["", f"Further modules: {_some(outline.modules, count // 4)}"]
        return "\n".join(lines).strip()

    parts = most_that_fit(room, _MOST_LISTED, lambda count: [counts, Quote(package.name, markdown(count)), hint])
    return parts, markdown(_MOST_LISTED)


def _some(names: list[str], count: int) -> str:
    rest = [f"{len(names) - count} more"] if len(names) > count else []
    return ", ".join([*(shorten(name, 60) for name in names[:count]), *rest])


def _ago(moment: float) -> str:
    minutes = (time.time() - moment) / 60
    return "just now" if minutes < 1 else f"{minutes:.0f} min ago"
