"""Score PDF to Markdown on a folder of NAME.pdf with NAME.json: {tables?, headings?, text?, code?}.

python benchmarks/pdfs.py FOLDER [ENGINE]     engines: webken (default), liteparse (install it first)
"""

import json
import re
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import metrics


def to_markdown(pdf: Path, engine: str) -> str:
    if engine == "liteparse":
        from liteparse import LiteParse

        parsed = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True).parse(str(pdf))
        return "\n\n".join(page.markdown for page in parsed.pages)
    from webken import convert

    return convert(pdf.read_bytes()).markdown


def heading_keys(headings: list[str]) -> list[str]:
    keys = (re.sub(r"^(chapter|appendix[a-z](?=\D))?\d*", "", "".join(metrics.words(h))) for h in headings)
    return [key for key in keys if key]


def score(truth: dict[str, Any], markdown: str) -> dict[str, float]:
    figures = {}
    if "tables" in truth:
        got = [
            [[r, r, c, c, text] for r, row in enumerate(t) for c, text in enumerate(row)]
            for t in metrics.tables(markdown)
        ]
        figures["tables"] = metrics.overlap(metrics.neighbour_pairs(got), metrics.neighbour_pairs(truth["tables"]))[2]
    if "headings" in truth:
        tokens = metrics.MARKDOWN.parse(markdown)
        got = [after.content for token, after in pairwise(tokens) if token.type == "heading_open"]
        figures["headings"] = metrics.overlap(heading_keys(got), heading_keys(truth["headings"]))[2]
    if "text" in truth:
        figures["text"] = metrics.shingle_f1([(metrics.visible_text(markdown), truth["text"])])
    if "code" in truth:
        lines = {"".join(metrics.words(line)) for line in markdown.splitlines()}
        figures["code_lines"] = mean("".join(metrics.words(line)) in lines for line in truth["code"])
    return figures


def measure(folder: Path, engine: str = "webken") -> dict[str, float]:
    figures = defaultdict(list)
    for truth in sorted(folder.glob("*.json")):
        for name, value in score(json.loads(truth.read_text()), to_markdown(truth.with_suffix(".pdf"), engine)).items():
            figures[name].append(value)
    return {name: mean(values) for name, values in figures.items()}


if __name__ == "__main__":
    print(json.dumps({name: round(value, 3) for name, value in measure(Path(sys.argv[1]), *sys.argv[2:]).items()}))
