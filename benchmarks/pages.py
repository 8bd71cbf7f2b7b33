"""Score and time HTML to Markdown, engines taking turns on each page.

benchmarks/pages.py SET.tar.xz [ENGINE ...]     engines: webken (default), trafilatura, rs-trafilatura
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import metrics
from metrics import Page


def engine(name: str) -> Callable[[Page], str]:
    if name == "trafilatura":
        from trafilatura import extract

        return lambda p: extract(p.html, url=p.url or None, output_format="markdown", include_links=True) or ""
    if name == "rs-trafilatura":
        from rs_trafilatura import extract_bytes

        return lambda p: (
            extract_bytes(p.html, url=p.url or None, output_markdown=True, include_links=True).content_markdown or ""
        )
    from webken import convert

    return lambda p: convert(p.html, url=p.url or None, content_type="text/html").markdown


def score(pages: list[Page], outputs: list[str]) -> dict[str, float]:
    """The figures that this set's truth supports."""
    rows = [(page, markdown, metrics.visible_text(markdown)) for page, markdown in zip(pages, outputs, strict=True)]
    if pages[0].kind == "news":
        return {"f1": metrics.shingle_f1((text, page.text) for page, _, text in rows)}
    if pages[0].kind == "snippets":
        return {"f1": metrics.snippet_f1((text, page) for page, _, text in rows)}
    if pages[0].kind == "markup":
        same = [
            metrics.overlap(metrics.words(text), metrics.words(metrics.visible_text(p.markdown)))[2]
            for p, _, text in rows
        ]
        code = [block in metrics.fences(markdown) for p, markdown, _ in rows for block in metrics.fences(p.markdown)]
        return {"f1": mean(same), "code": mean(code)}
    scored = [(page.kind, metrics.overlap(metrics.words(text), metrics.words(page.text))) for page, _, text in rows]
    docs = [(page, markdown) for page, markdown, _ in rows if page.kind == "documentation"]
    return {
        "f1": mean(figures[2] for _, figures in scored),
        **{kind: mean(f[2] for k, f in scored if k == kind) for kind in sorted({page.kind for page in pages})},
        "docs_recall": mean(figures[1] for kind, figures in scored if kind == "documentation"),
        "code": mean(kept for page, markdown in docs for kept in metrics.code_kept(page, markdown)),
        "tables": mean(kept for page, markdown in docs for kept in metrics.tables_kept(page, markdown)),
    }


def measure(archive: Path, names: list[str]) -> dict[str, dict[str, float]]:
    pages = metrics.load(archive)
    engines = {name: engine(name) for name in names}
    outputs: dict[str, list[str]] = {name: [] for name in names}
    seconds = dict.fromkeys(names, 0.0)
    for convert in engines.values():
        convert(pages[0])  # what is imported on first use is no part of a page's time
    for page in pages:
        for name, convert in engines.items():
            start = time.process_time()
            outputs[name].append(convert(page))
            seconds[name] += time.process_time() - start
    return {name: {**score(pages, outputs[name]), "cpu_ms": 1000 * seconds[name] / len(pages)} for name in names}


if __name__ == "__main__":
    for name, figures in measure(Path(sys.argv[1]), sys.argv[2:] or ["webken"]).items():
        print(name, json.dumps({key: round(value, 3) for key, value in figures.items()}))
