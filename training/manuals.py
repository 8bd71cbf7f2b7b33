"""Make two page sets from the reference manuals that Debian 12 packages: one to train on and one to check with.

PYTHONPATH=benchmarks python training/manuals.py FOLDER

A page's main text is what its generator's content element holds. No generator or theme is in both sets.
"""

import io
import json
import random
import re
import sys
import tarfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import turbohtml
from debian_packages import unpacked

PAGES_A_MANUAL = 16
SIZES = range(3_000, 250_000)
LISTINGS = re.compile(r"/src/|class-use|[_-]source|_modules|_sources|genindex|/search")
NEVER_CONTENT = "script, style, button, nav, [role=navigation], footer, .footer, .headerlink"

# Each package's content element, and what stands in it without being content.
SETS = {
    "manuals-train": {
        "asciidoctor-doc": ("main", ".method-click-advice"),
        "cmake-doc": ("[role=main]", ""),
        "cppreference-doc-en-html": ("#content", ".t-navbar, .printfooter, #siteSub, #contentSub"),
        "erlang-doc": ("#content", ""),
        "ghc-doc": ("#content", "#synopsis, #table-of-contents, .info"),
        "libeigen3-doc": ("div.header, div.contents", ".summary"),
        "libgtk-4-doc": ("section#main", ""),
        "lua-penlight-dev": ("#content", ""),
        "octave-doc": ("body", "div.header"),
        "openjdk-17-doc": ("main", ""),
        "python-pandas-doc": ("main", ".prev-next-area"),
        "python-typer-doc": ("[role=main]", ""),
        "qtbase5-doc-html": (".mainContent", ".sidebar, .naviNextPrevious"),
        "racket-doc": ("div.main", ".navsettop, .navsetbottom, .versionbox"),
        "rust-doc": ("#main-content", ".out-of-band, .srclink"),
        "twisted-doc": ("#main", "#search-results-container, #search-results, #current-docs-container"),
    },
    "manuals-check": {
        "apache2-doc": ("#page-content", "#quickview, .toplang"),
        "debian-handbook": ("body > div.section, body > div.chapter", ""),
        "fp-docs-3.2.2": ("body", "table.bar"),
        "libboost1.74-doc": ("body > div.section, body > div.refentry, body > div.chapter", ""),
        "libglib2.0-doc": (".refentry, .chapter", ""),
        "nim-doc": ("h1.title, #content", ""),
        "nodejs-doc": ("#apicontent", ""),
        "python-django-doc": ("#yui-main", ""),
        "python-sqlalchemy-doc": ("#docs-body", ""),
        "scala-doc": ("#definition, #signature, #comment, #allMembers", ""),
        "swi-prolog-doc": ("body", ".navigate"),
        "yard-doc": ("#content", ".lines"),
    },
}


def labelled_pages(manual: Path, content: str, trim: str) -> Iterator[tuple[dict[str, str], bytes]]:
    paths = sorted(path for path in manual.rglob("*.html") if path.is_file() and not LISTINGS.search(str(path)))
    for number, path in enumerate(random.Random(0).sample(paths, len(paths))):
        html = path.read_bytes()
        if len(html) not in SIZES:
            continue
        page = turbohtml.parse(html, detect_encoding=True)
        page.remove(", ".join(filter(None, (NEVER_CONTENT, trim))))
        if text := "\n".join(part.to_text() for part in page.select(content)).strip():
            url = f"https://{manual.name}.example/{path.parent.name}/{path.name}"
            yield {"id": f"{manual.name}-{number}", "url": url, "kind": "documentation", "text": text}, html


def write_set(archive: Path, pages: list[tuple[dict[str, str], bytes]]) -> None:
    files = {f"html/{row['id']}.html": html for row, html in pages}
    files["truth.jsonl"] = "\n".join(json.dumps(row) for row, _ in pages).encode()
    with tarfile.open(archive, "w:xz") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name, manuals in SETS.items():
        found = (labelled_pages(unpacked(package, folder), *selectors) for package, selectors in manuals.items())
        write_set(folder / f"{name}.tar.xz", [page for pages in found for page in islice(pages, PAGES_A_MANUAL)])
