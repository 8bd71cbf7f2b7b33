"""PowerPoint presentations: a section for each slide."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from webken.extract.office.blocks import Block, Paragraph, cell_text, write_line
from webken.extract.office.drawings import describe_picture, read_frame, read_text
from webken.extract.office.package import NOTHING, Part, child, damaged, is_on, to_int
from webken.extract.office.slides import Shape, Slides, as_title
from webken.extract.office.spans import Span, comment

_TITLES = ("title", "ctrTitle")
_REPEATED = ("ftr", "hdr", "dt")
_BODIES = ("body", "obj")


def read_pptx(main: Part) -> list[Block]:
    deck = _Deck(main)
    for reference in main.root.iterfind("sldIdLst/sldId"):
        if (slide := main.follow(reference.get("r:id"))) is None:
            raise damaged()
        deck.add(slide)
    return deck.slides.blocks


class _Deck:
    def __init__(self, main: Part) -> None:
        self.slides = Slides(main.counts)
        self._size = child(main.root, "sldSz")
        self._templates: dict[str, Part] = {}
        authors = (*main.related_root("commentAuthors"), *main.related_root("authors"))
        self._authors = {author.get("id"): author.get("name") for author in authors}

    def add(self, slide: Part) -> None:
        templates = self._templates_of(slide)
        title: list[Span] = []
        body: list[Shape] = []
        repeated = list(_fixed_texts(slide, templates, self._size))
        tree = child(slide.root, "cSld/spTree")
        ungrouped = set(tree)
        for shape in _shapes(slide, tree):
            kind = _placeholder(shape).get("type")
            if shape.tag == "pic":
                body.append(Shape([Paragraph([describe_picture(slide, child(shape, "*/cNvPr"))])]))
            elif shape.tag == "graphicFrame":
                body.append(Shape(read_frame(slide, shape)))
            elif kind in _TITLES and not title:
                title = as_title(read_text(slide, child(shape, "txBody")))
            elif kind in _REPEATED:
                repeated.append(write_line(read_text(slide, child(shape, "txBody")), " "))
            elif kind != "sldNum":
                text = read_text(slide, child(shape, "txBody"), _list_styles(shape, templates))
                # A group has measures of its own.
                place = child(shape, "spPr/xfrm") if shape in ungrouped else NOTHING
                top, width = to_int(child(place, "off").get("y")), to_int(child(place, "ext").get("cx"))
                body.append(Shape([*text], _placeholder(shape) is NOTHING, top, width))
        body.append(Shape([*self._comments(slide)]))
        is_hidden = not is_on(slide.root.get("show", "1"))
        self.slides.add(title, body, _notes(slide), repeated, is_hidden=is_hidden)

    def _templates_of(self, slide: Part) -> list[Part]:
        """Its layout and master."""
        found = [slide]
        for kind in ("slideLayout", "slideMaster"):
            found += [self._templates.setdefault(part.name, part) for part in found[-1].related(kind)[:1]]
        return found[1:]

    def _comments(self, slide: Part) -> Iterator[Block]:
        for part in slide.related("comments"):
            for thread in part.root.iter("cm"):
                for element in (thread, *thread.iter("reply")):
                    text = write_line(read_text(part, child(element, "txBody")), " ")
                    slide.counts["comments"] += 1
                    author = self._authors.get(element.get("authorId"))
                    yield Paragraph([comment(author, text or cell_text(element.findtext("text", "")))])


def _shapes(part: Part, group: Element) -> Iterator[Element]:
    """In the order in which a screen reader takes them."""
    for element in group:
        if is_on(child(element, "*/cNvPr").get("hidden")):
            if any(text.text for text in element.iter("t")):
                part.counts["hidden passages"] += 1
        elif element.tag in ("sp", "pic", "graphicFrame"):
            yield element
        elif element.tag in ("grpSp", "AlternateContent", "Choice", "Fallback"):
            yield from _shapes(part, element)


def _placeholder(shape: Element) -> Element:
    return child(shape, "*/nvPr/ph")


def _list_styles(shape: Element, templates: list[Part]) -> list[Element]:
    placeholder = _placeholder(shape)
    if placeholder is NOTHING:
        return []
    kind = placeholder.get("type", "obj")
    styles = []
    for template in templates:
        # A layout's placeholder is found by its index, and a master's by its type.
        if template.root.tag == "sldLayout":
            key, wanted = "idx", placeholder.get("idx", "0")
        else:
            key, wanted = "type", "body" if kind in _BODIES else kind
        matches = (other for other in template.root.iter("sp") if _placeholder(other).get(key) == wanted)
        styles.append(child(next(matches, NOTHING), "txBody/lstStyle"))
        if kind in _BODIES:
            styles.append(child(template.root, "txStyles/bodyStyle"))
    return styles


def _fixed_texts(slide: Part, templates: list[Part], size: Element) -> Iterator[str]:
    """What a layout or master prints on its slides, such as "Confidential"."""
    for upper, template in zip([slide, *templates], templates, strict=False):
        if not is_on(upper.root.get("showMasterSp", "1")):
            return
        shown = (each for each in child(template.root, "cSld/spTree") if not _is_off_slide(each, size))
        for shape in (shape for each in shown for shape in each.iter("sp")):
            if _placeholder(shape) is NOTHING and shape.find(".//fld[@type='slidenum']") is None:
                yield write_line(read_text(template, child(shape, "txBody")), " ")


def _is_off_slide(shape: Element, size: Element) -> bool:
    """Designers leave notes to authors beside a template, where no audience sees them."""
    offset, extent = child(shape, "*/xfrm/off"), child(shape, "*/xfrm/ext")
    try:
        spans = [
            (int(offset.attrib[axis]), int(extent.attrib[f"c{axis}"]), int(size.attrib[f"c{axis}"])) for axis in "xy"
        ]
    except (KeyError, ValueError):
        return False
    return any(start >= limit or start + length < 0 for start, length, limit in spans)


def _notes(slide: Part) -> list[Block]:
    return [
        paragraph
        for part in slide.related("notesSlide")
        for shape in part.root.iter("sp")
        if _placeholder(shape).get("type", "body") == "body"
        for paragraph in read_text(part, child(shape, "txBody"))
    ]
