"""PowerPoint presentations: a section for each slide."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from webken.extract.office.blocks import Block, Paragraph, cell_text, write_line
from webken.extract.office.drawings import describe_picture, read_frame, read_text
from webken.extract.office.package import NOTHING, Part, child, damaged, is_on, to_int
from webken.extract.office.reading_order import Place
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
        for shape, groups in _shapes(slide, child(slide.root, "cSld/spTree")):
            place = _place(shape, groups, templates)
            kind = _placeholder(shape).get("type")
            if shape.tag == "pic":
                body.append(Shape([Paragraph([describe_picture(slide, child(shape, "*/cNvPr"))])], place=place))
            elif shape.tag == "graphicFrame":
                body.append(Shape(read_frame(slide, shape), place=place))
            elif kind in _TITLES and not title:
                title = as_title(read_text(slide, child(shape, "txBody")))
            elif kind in _REPEATED:
                repeated.append(write_line(read_text(slide, child(shape, "txBody")), " "))
            elif kind != "sldNum":
                text = read_text(slide, child(shape, "txBody"), _list_styles(shape, templates))
                body.append(Shape([*text], _placeholder(shape) is NOTHING, place))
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


def _shapes(
    part: Part, group: Element, around: tuple[Element, ...] = ()
) -> Iterator[tuple[Element, tuple[Element, ...]]]:
    """From back to front, each with the groups that it is in, from the innermost."""
    for element in group:
        if is_on(child(element, "*/cNvPr").get("hidden")):
            if any(text.text for text in element.iter("t")):
                part.counts["hidden passages"] += 1
        elif element.tag in ("sp", "pic", "graphicFrame"):
            yield element, around
        elif element.tag in ("grpSp", "AlternateContent", "Choice", "Fallback"):
            yield from _shapes(part, element, (element, *around))


def _placeholder(shape: Element) -> Element:
    return child(shape, "*/nvPr/ph")


def _model(shape: Element, template: Part) -> Element:
    """What a placeholder inherits from. A layout's is found by its index, and a master's by its type."""
    if (placeholder := _placeholder(shape)) is NOTHING:
        return NOTHING
    kind = placeholder.get("type", "obj")
    if template.root.tag == "sldLayout":
        key, wanted = "idx", placeholder.get("idx", "0")
    else:
        key, wanted = "type", "body" if kind in _BODIES else kind
    return next((other for other in template.root.iter("sp") if _placeholder(other).get(key) == wanted), NOTHING)


def _place(shape: Element, groups: tuple[Element, ...], templates: list[Part]) -> Place:
    sources = (shape, *(_model(shape, template) for template in templates))
    frames = (frame for source in sources for path in ("xfrm", "spPr/xfrm") for frame in source.iterfind(path))
    place = _measures(next(frames, NOTHING), "off", "ext")
    for group in groups:
        # A group has measures of its own.
        frame = child(group, "grpSpPr/xfrm")
        outer, inner = _measures(frame, "off", "ext"), _measures(frame, "chOff", "chExt")
        if inner.width and inner.height:
            across, down = outer.width / inner.width, outer.height / inner.height
            left, top = outer.left + (place.left - inner.left) * across, outer.top + (place.top - inner.top) * down
            place = Place(left, top, place.width * across, place.height * down)
    return place


def _measures(frame: Element, corner: str, size: str) -> Place:
    numbers = (*map(child(frame, corner).get, ("x", "y")), *map(child(frame, size).get, ("cx", "cy")))
    return Place(*map(to_int, numbers))


def _list_styles(shape: Element, templates: list[Part]) -> list[Element]:
    if (placeholder := _placeholder(shape)) is NOTHING:
        return []
    styles = []
    for template in templates:
        styles.append(child(_model(shape, template), "txBody/lstStyle"))
        if placeholder.get("type", "obj") in _BODIES:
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
