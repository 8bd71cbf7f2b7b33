"""What a package's own files say to a query."""

from dataclasses import dataclass, field

from webken.libraries.packages.dependencies import Followed
from webken.libraries.packages.files import Copy, Standing
from webken.libraries.packages.gaps import Gaps
from webken.libraries.packages.imported import Imported
from webken.libraries.packages.index import Outline, Totals
from webken.passages.hits import Match, Ranking
from webken.passages.pieces import Entry
from webken.store.database import Database


@dataclass
class PackageAnswer:
    copy: Copy
    index: Database
    totals: Totals
    ranking: Ranking = field(default_factory=lambda: Ranking([], []))
    defining: list[Entry] = field(default_factory=list)
    undefined: str = ""
    """The symbol that was asked for, when no definition of it was found."""
    mentioned: str = ""
    """The word that was asked for, when it names no definition but stands in the text, as a parameter or topic does."""
    nickname: str = ""
    """The symbol's first part, when it was taken for the package."""
    respelled: str = ""
    """The symbol that was asked for, when its definitions differ from it in case."""
    foreign_bases: list[str] = field(default_factory=list)
    """Other packages' types from which it may be inherited."""
    passed_on: list[str] = field(default_factory=list)
    """Modules from outside that may hold it, as the package passes on all their names."""
    compiled: list[str] = field(default_factory=list)
    """Modules that have no source or stub, and so were not read."""
    imported: str = ""
    """The symbol that was asked for, or its owner, when the package only imports it."""
    origin: Imported | None = None
    """What it is imported as, from a module that was not read."""
    followed: Followed | None = None
    """Its definition in another installed package, from which this one imports or inherits it."""
    unknown_owner: str = ""
    """What stands before the symbol's name, when its type or members are not known."""
    owners: list[str] = field(default_factory=list)
    """The classes that the `unknown_owner` may be."""
    is_owner_a_module: bool = False
    """The `unknown_owner` is also one of the package's modules."""
    taken_for: str = ""
    """The class in which the `undefined` symbol was sought, since its owner is named like that."""
    gaps: Gaps | None = None
    """For an `undefined` symbol."""
    shown_owner: str = ""
    """The class that is shown first, for want of its `undefined` member."""
    other_name: str = ""
    """The member that was asked for, when its definition stands under another class's name."""
    is_unexplained: bool = False
    """All that was found of the symbol is its signature."""
    unnamed_keywords: list[str] = field(default_factory=list)
    """Those of the query's call that the first definition's signature lacks, though it names all that it takes."""
    absent_keywords: list[str] = field(default_factory=list)
    """Those that a signature may leave to `**kwargs` or an object, and that stand nowhere in the code."""
    outline: Outline | None = None

    @property
    def private(self) -> bool:
        copies = [self.copy, self.followed.copy] if self.followed else [self.copy]
        return any(each.standing is not Standing.OPEN for each in copies)

    @property
    def is_absent(self) -> bool:
        """The `undefined` symbol's name is not in the code, and nothing that went unread is known to bear on it."""
        unread = (self.totals.unread, self.compiled, self.foreign_bases, self.origin, self.passed_on)
        return bool(self.gaps and self.gaps.is_absent) and not any(unread)

    @property
    def is_clear(self) -> bool:
        """No other source needs to be asked."""
        is_stand_in = self.undefined and (self.defining or self.shown_owner)
        if is_stand_in or (self.is_unexplained and self.copy.package.docs_url):
            return False
        match = self.ranking.match
        is_likely = match is Match.LIKELY and not self.ranking.missing and not self.undefined
        return bool(self.ranking.hits) and (match in (Match.DEFINITION, Match.WORDS) or is_likely)
