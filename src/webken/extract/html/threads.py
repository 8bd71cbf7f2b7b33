"""In a thread, the opening post and every comment are the content, each with its author.

The comments under an article are not: they are left out, and the receipt counts them.
"""

import re
from collections import Counter
from itertools import compress

import numpy as np
from turbohtml import Text

from webken.extract.html import parts
from webken.extract.html.choice import SENTENCE_ENDS, Choice, Flags
from webken.extract.html.distinct import each_once
from webken.extract.html.features import Indexes

_PROFILE = re.compile(r"/(?:u|users?|members?|people|profiles?)[/?.]|/[@~]\w")
_MENTION = re.compile(r"(?<!\S)@\w")
_WROTE = re.compile(r"^\S+(?: \S+)? (?:commented|wrote|replied|says|said|opened|schrieb)\b|\d+ \w+ ago\b")
_QUOTES_A_MEMBER = re.compile(r"\b(?:said|wrote|schrieb|Quote from|Originally Posted)\b")
_TOOLS = parts.MENU | parts.FORM | parts.BUTTON | parts.PROMOTION | parts.SIGNATURE
_LINE_WORDS = 12
_THREAD_SHARE = 0.5
_POSTS_SHARE = 0.4
_LONGEST_BYLINE = 30
_BLOCKS_BEFORE_BYLINE = 6
_SENTENCE_WORDS = 4
_QUOTE_START = 80
_MOST_QUOTATIONS = 500


def keep_thread(choice: Choice, is_declared: bool) -> bool:
    """`is_declared` says that the page's address or metadata calls it a thread. Returns whether it is one."""
    is_thread = _keep_authors_of_kept_posts(choice)
    if is_declared or is_thread or len(choice.regions_named(parts.RENDERED_TEXT)) > 1:
        posts = Posts(choice)
        if len(posts.regions) and (is_declared or is_thread or posts.are_like_the_opening()):
            posts.keep()
            return True
    return is_thread


class Posts:
    """The regions that are named as a comment or a post, and hold a name and some words."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        named = each_once(choice.regions_named(parts.POST))
        self._is_byline, self._is_signed = _find_authors(choice)
        self._is_stated_author = choice.named(parts.STATED_AUTHOR)
        self._is_text = ~self._is_byline & ~choice.named(_TOOLS)
        is_signed = choice.by_region(self._is_byline | self._is_signed)[named] > 0
        has_text = choice.by_region(self._is_text & ~choice.is_link)[named] > 0
        starts = choice.regions.starts[named]
        is_apart = choice.named(parts.MENU | parts.SIDEBAR | parts.PROMOTION) & ~self._is_byline
        self.regions = named[is_signed & has_text & ~is_apart[starts] & (starts > choice.features.title)]
        self._inside = choice.blocks_in(self.regions)

    def are_like_the_opening(self) -> bool:
        """Trackers write the opening post and the comments in one editor, and mark them up alike."""
        choice = self._choice
        is_rendered = choice.within(parts.RENDERED_TEXT)
        first = int(choice.regions.starts[self.regions].min())
        is_first_kept = (is_rendered & choice.kept)[: choice.regions.ends[self.regions].min()].any()
        return bool(is_first_kept and is_rendered[first:][self._inside[first:]].any())

    def keep(self) -> None:
        choice, regions = self._choice, self._choice.regions
        said = self._said()
        choice.kept |= (said | self._outside_quotations()) & self._inside
        title = choice.features.title
        if title >= 0:
            opening = slice(title + 1, int(regions.starts[self.regions].min()))
            is_state = choice.named(parts.STATE) & (choice.words < _SENTENCE_WORDS)
            choice.kept[opening] |= is_state[opening]
            choice.kept[opening] |= (said & ~choice.named(parts.SIDEBAR | parts.HEADER))[opening]
        # The innermost posts first, so that a reply's author is not taken for that of the post around it.
        is_free = np.ones(len(said), bool)
        is_paragraph = choice.is_tagged("p") & ~choice.named(parts.BYLINE | parts.FOOTER | parts.HEADER)
        for post in self.regions[::-1].tolist():
            span = slice(regions.starts[post], regions.ends[post])
            bylines = np.flatnonzero((self._is_byline[span] | self._is_signed[span]) & is_free[span]) + span.start
            texts = self._is_text[span] & is_free[span]
            # A post of a word or two is no sentence, and may have no longer one to be like.
            if len(bylines) and not (choice.kept[span] & texts).any():
                choice.kept[span] |= texts & is_paragraph[span]
            if len(bylines) and (choice.kept[span] & texts).any():
                if not choice.kept[bylines].any():
                    choice.kept[bylines[choice.is_link[bylines].argmax()]] = True
                self._prefer_stated_author(bylines)
                is_free[span] = False

    def _prefer_stated_author(self, bylines: Indexes) -> None:
        """Whoever edited a post may sign it first, and would be taken for its author."""
        choice, blocks = self._choice, self._choice.page.blocks
        names = [name for name in bylines.tolist() if self._is_byline[name] and _PROFILE.search(blocks[name].href)]
        author = next((name for name in names if self._is_stated_author[name]), None)
        if author is None:
            return
        editors = [name for name in names if name < author and blocks[name].href != blocks[author].href]
        if choice.kept[editors].any():
            choice.kept[editors] = False
            choice.kept[author] = True

    def left_out(self) -> Flags:
        """The blocks of the posts that have nothing kept."""
        choice = self._choice
        return choice.blocks_in(self.regions[choice.by_region(choice.kept)[self.regions] == 0])

    def _outside_quotations(self) -> Flags:
        """From a manual or a log, say. One that names its speaker, or repeats a post, is of the thread itself."""
        choice, regions = self._choice, self._choice.regions
        is_quoted = choice.named(parts.QUOTATION)
        is_outside = np.zeros(len(is_quoted), bool)
        quotations = choice.regions_named(parts.QUOTATION)[:_MOST_QUOTATIONS].tolist()
        texts = [block.text for block in choice.page.blocks]
        unquoted = "\n".join(compress(texts, (~is_quoted).tolist())) if quotations else ""
        end = 0
        for quotation in quotations:
            if (start := regions.starts[quotation]) >= end:
                end = regions.ends[quotation]
                is_reply = _QUOTES_A_MEMBER.search(texts[start][:_QUOTE_START])
                is_outside[start:end] = not is_reply and max(texts[start:end], key=len)[:_QUOTE_START] not in unquoted
        return is_outside & self._is_text

    def _said(self) -> Flags:
        """What people wrote, as against the ranks, dates and buttons that every post has."""
        choice = self._choice
        texts, templates = [block.text for block in choice.page.blocks], choice.features.templates
        copies = Counter(texts)
        is_own = np.array([copies[text] == 1 for text in texts])
        is_sentence = np.array([text.endswith(SENTENCE_ENDS) for text in texts]) & (choice.words > 1)
        is_prose = (
            self._is_text & is_own & ~choice.is_link & (is_sentence | self._is_signed | (choice.words > _LINE_WORDS))
        )
        is_prose &= ~choice.named(parts.QUOTATION | parts.BYLINE | parts.FOOTER)
        # A comment of one word, or only a link, is marked up like the longer ones.
        is_like_prose = (np.bincount(templates, is_prose) * 3 > np.bincount(templates, self._is_text))[templates]
        is_body = choice.within(parts.RENDERED_TEXT) | choice.is_tagged("pre")
        said: Flags = is_prose | (self._is_text & (is_like_prose | is_body))
        return said


def _find_authors(choice: Choice) -> tuple[Flags, Flags]:
    """The blocks that only name an author, and those that say something too, as a comment of one line does."""
    page, authors = choice.page, choice.regions_named(parts.AUTHOR)
    is_byline = choice.blocks_in(authors[choice.by_region(choice.words)[authors] < _LONGEST_BYLINE])
    is_signed = np.zeros(len(is_byline), bool)
    is_body = choice.within(parts.RENDERED_TEXT)
    for number in np.flatnonzero(choice.named(parts.POST) & ~is_byline & ~is_body).tolist():
        block = page.blocks[number]
        if block.links and block.nodes and (_PROFILE.search(block.href) or _links_to_profile(block.nodes)):
            is_byline[number] = choice.is_link[number]
            is_to_a_member = choice.tags[number] == "p" and _MENTION.search(block.text)
            is_signed[number] = not choice.is_link[number] and not is_to_a_member
        elif choice.words[number] < _LINE_WORDS and not block.text.endswith(SENTENCE_ENDS):
            is_byline[number] = bool(_WROTE.search(block.text))
    return is_byline, is_signed


def _links_to_profile(nodes: list[Text]) -> bool:
    """A name stands at the start or the end of what it signs."""
    links = (node.parent.closest("a") for node in nodes[:2] + nodes[-4:] if node.parent)
    return any(link and _PROFILE.search(link.attr("href") or "") for link in links)


def _keep_authors_of_kept_posts(choice: Choice) -> bool:
    """Returns whether most of what is kept is posts, each beside a name."""
    authors = choice.regions_named(parts.AUTHOR)
    if len(authors) < 2:
        return False
    regions, words, kept = choice.regions, choice.words, choice.kept
    authors = authors[choice.by_region(words)[authors] < _LONGEST_BYLINE]
    kept_words = choice.by_region(words * kept)
    prose = choice.by_region(words * (~choice.blocks_in(authors) & ~choice.is_link & (words > _SENTENCE_WORDS) & kept))
    posts: dict[int, int] = {}
    for block in each_once(regions.starts[authors]).tolist():
        region = int(regions.leaves[block])
        while region and not prose[region]:
            region = int(regions.parents[region])
        is_part = regions.ends[region] - regions.starts[region] < len(kept)
        if is_part and block - regions.starts[region] < _BLOCKS_BEFORE_BYLINE:
            posts.setdefault(region, block)
    templates = choice.features.templates
    are_alike = len(set(templates[list(posts.values())].tolist())) < len(posts)
    if not are_alike or kept_words[list(posts)].sum() <= _THREAD_SHARE * kept_words[0]:
        return False
    kept[list(posts.values())] = True
    # A post of a few words, or only a link, is marked up like the others.
    kept |= (np.bincount(templates, words * kept) > _POSTS_SHARE * kept_words[0])[templates]
    return True
