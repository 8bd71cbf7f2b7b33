"""Haddock writes a definition as a paragraph and a box. They become a term and its description."""

from turbohtml import Element

from webken.extract.html.finder import Finder


def mark_haddock_definitions(finder: Finder) -> None:
    for name in finder.select("a.def"):
        signature = name.parent
        if not (isinstance(signature, Element) and signature.attr("class") == "src" and signature.tag == "p"):
            continue
        if not isinstance(entry := signature.parent, Element) or not name.attr("id"):
            continue
        signature.remove("a.link, a.selflink")
        entry.tag, signature.tag = "dl", "dt"
        signature.attrs["class"], signature.attrs["id"] = "sig", name.attrs.pop("id")
        for part in list(signature.next_siblings):
            if isinstance(part, Element) and part.tag == "div":
                part.tag = "dd"
