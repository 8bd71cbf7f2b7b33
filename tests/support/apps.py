"""Docs sites that scripts draw, in miniature. Each function serves one and returns its address."""

from support.pages import SENTENCE
from support.site import Response

_SHELL = "<!doctype html><html lang=en><title>Port</title><div id=app></div>"


def _markdown(text):
    return Response(text, content_type="text/markdown")


def docsify(site, settings=""):
    site["/docs/_sidebar.md"] = _markdown("- [Home](/)\n- [Limits](guide/limits.md)\n")
    site["/docs/README.md"] = _markdown("# Kettle\n\nWelcome.\n")
    site["/docs/guide/limits.md"] = _markdown(
        "# Limits\n\nLimits of the kettle. See [descaling](care.md#how).\n\n## 2. Largest pour\n\nIt is nine litres.\n"
    )
    site["/docs/care.md"] = _markdown("# Care\n\nDescale with vinegar.\n")
    return site.serve("/docs/", f"{_SHELL}<script>window.$docsify = {{loadSidebar: true, {settings}}}</script>")


def routed_app(site):
    script = f"""const topic = location.hash.slice(2) || "ships";
        app.innerHTML = `<nav><a href="#/buoys">Buoys</a> <a href="#/cranes">Cranes</a></nav>
            <main><h1>About ${{topic}}</h1><p>Oil the ${{topic}} weekly. {SENTENCE}</main>`"""
    return site.serve("/", f"{_SHELL}<script>{script}</script>")


def storybook(site):
    entries = {
        f"{name}--{kind}": {"id": f"{name}--{kind}", "title": name, "name": kind, "type": kind}
        for name in ("buoy", "crane")
        for kind in ("docs", "story")
    }
    site["/index.json"] = {"v": 5, "entries": entries}
    frame = f"""const name = new URLSearchParams(location.search).get("id").split("--")[0];
        app.innerHTML = "<table aria-hidden=true><td>propertyName<td>This is a short description<td>defaultValue";
        const docs = `<div class=sbdocs><h1>${{name}}</h1><p>Oil the ${{name}} weekly. {SENTENCE}`;
        setTimeout(() => app.innerHTML = docs, 800)"""
    site["/iframe.html"] = f"{_SHELL}<script>{frame}</script>"
    menus = """window['STORYBOOK_FRAMEWORK'] = "html";
        if (!location.search) history.replaceState(null, "", "?path=/docs/buoy--docs");
        app.innerHTML = "<p>Skip to canvas. Find components, or change the settings of Storybook." """
    return site.serve("/", f"{_SHELL}<script>{menus}</script>")
