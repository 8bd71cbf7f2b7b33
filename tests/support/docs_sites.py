"""Static docs sites in miniature."""

import threading

from support.pages import SENTENCE
from webken.libraries.site.sites import Sites


def page(title, text=SENTENCE, *links, head="", language="en"):
    menu = "".join(f"<a href='{link}'>more</a>" for link in links)
    return f"<html lang={language}><title>{title}</title>{head}<nav>{menu}</nav><main><h1>{title}</h1><p>{text}</main>"


def mkdocs(site, count=40):
    """Pages that only the search index names, and whose addresses say nothing. Page 31 is about winches."""
    head = """<script id="__config" type="application/json">{"base": "%s"}</script>"""
    site["/manual/"] = page("Port", head=head % ".")
    records = []
    for number in range(count):
        text = "Grease the winch monthly." if number == 31 else f"Berth {number} is free. {SENTENCE}"
        site[f"/manual/part/p{number}/"] = page(f"Page {number}", text, head=head % "../..")
        records.append({"location": f"part/p{number}/#top", "title": f"Page {number}", "text": f"<p>{text}</p>"})
    site["/manual/search/search_index.json"] = {"docs": records}
    return f"{site.origin}/manual/"


def hold_back(site, is_held):
    """These pages answer once the event that is returned is set, or when a call has wrongly waited for them."""
    gate = threading.Event()
    for path, body in list(site.pages.items()):
        if is_held(path):
            site[path] = lambda _, body=body: (gate.wait(40), body)[1]
    return gate


def opened_site(web):
    (opened,) = Sites.of(web.context()).open.values()
    return opened
