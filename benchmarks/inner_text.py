"""Compare `raw` Markdown with the text that Chromium shows, and list what differs, numbers first.

benchmarks/inner_text.py SET.tar.xz|FOLDER [LINES_TO_LIST]

Chromium runs no script and loads nothing, so both readers see the same page: its HTML and its own style sheets.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import metrics
import turbohtml
from metrics import Page

from webken import convert
from webken.extract.decoding import decode_html

PAGES_A_RUN = 25
FEWEST_WORDS_OF_PROSE = 8
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
READER = """<!doctype html><meta charset=utf-8>
<meta http-equiv=Content-Security-Policy
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<body><script>
const texts = PAGES.map((html) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-same-origin", width: 1280 });
  const page = document.body.appendChild(frame).contentDocument;
  page.write(html);
  page.close();
  // innerText runs 10<sup>6</sup> together as 106.
  for (const script of page.querySelectorAll("sup, sub")) script.replaceChildren(" ", ...script.childNodes, " ");
  // It also has text that is pushed off the screen.
  const isAway = (element) => !element.childElementCount && element.getBoundingClientRect().right < -500;
  for (const element of [...page.querySelectorAll("body *")].filter(isAway)) element.remove();
  const text = page.body?.innerText ?? "";
  frame.remove();
  return text;
});
document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: JSON.stringify(texts) }));
</script>"""


class Comparison(NamedTuple):
    lines: int
    numbers: int
    lost_lines: list[str]
    lost_numbers: list[tuple[str, str]]
    """Each number, and the line that it stands in."""


def shown_texts(pages: list[Page]) -> Iterator[str]:
    for start in range(0, len(pages), PAGES_A_RUN):
        sources = [decode_html(page.html) for page in pages[start : start + PAGES_A_RUN]]
        with tempfile.TemporaryDirectory() as folder:
            reader = Path(folder, "reader.html")
            reader.write_text(READER.replace("PAGES", json.dumps(sources).replace("<", "\\u003c")))
            command = [shutil.which("chromium") or "google-chrome", "--headless", "--no-sandbox", "--no-proxy-server"]
            command += ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
            command += [f"--user-data-dir={folder}/profile", "--dump-dom", reader.as_uri()]
            dumped = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        yield from json.loads(turbohtml.parse(dumped).select_one("output").text)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def numbers_in(text: str) -> list[str]:
    apart = re.sub("[⁰¹²³⁴-⁹]+|[₀-₉]+", r" \g<0> ", text)
    return NUMBER.findall(unicodedata.normalize("NFKC", apart))


def compare(page: Page, shown: str) -> Comparison:
    markdown = convert(page.html, url=page.url or None, content_type="text/html", raw=True).markdown
    text = metrics.visible_text(re.sub(r"(?m)^\[\^", r"\\[^", markdown))
    ours, our_numbers = letters(text), set(numbers_in(text))
    # A cell is a line of its own, since a table may repeat a merged cell or move a block of code below itself.
    lines = list(dict.fromkeys(line.strip() for line in re.split(r"[\n\t]", shown)))
    prose = [line for line in lines if len(line.split()) >= FEWEST_WORDS_OF_PROSE]
    numbers = {number: line for line in lines for number in numbers_in(line)}
    absent = [(number, line) for number, line in numbers.items() if number not in our_numbers]
    # Without the linked style sheets, Chromium runs a count and a date beside it together. That is no loss of ours.
    unspaced = re.sub(r"[\s()]", "", text) if absent else ""
    return Comparison(
        lines=len(prose),
        numbers=len(numbers),
        lost_lines=[line for line in prose if letters(line) not in ours],
        lost_numbers=[(number, line) for number, line in absent if number not in unspaced],
    )


def load(source: Path) -> list[Page]:
    if source.is_dir():
        return [Page(str(path), "", "", path.read_bytes()) for path in sorted(source.rglob("*.html"))]
    return metrics.load(source)


def report(pages: list[Page], shown: list[str], listed: int) -> None:
    compared = {page.id: compare(page, text) for page, text in zip(pages, shown, strict=True)}
    numbers = [f"{name}: {n} in {line[:100]!r}" for name, each in compared.items() for n, line in each.lost_numbers]
    lines = [f"{name}: {line[:160]}" for name, each in compared.items() for line in each.lost_lines]
    print(*numbers[:listed], *lines[:listed], sep="\n")
    for kind, lost, total in (
        ("numbers", len(numbers), sum(each.numbers for each in compared.values())),
        ("lines of prose", len(lines), sum(each.lines for each in compared.values())),
    ):
        print(f"{kind}: {total - lost} of {total} ({1 - lost / max(total, 1):.2%})")


if __name__ == "__main__":
    loaded = load(Path(sys.argv[1]))
    report(loaded, list(shown_texts(loaded)), int(sys.argv[2]) if len(sys.argv) > 2 else 1000)
