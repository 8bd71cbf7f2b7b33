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
from collections import Counter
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
# Why Chromium may show what no visitor sees. Each is taken from the page in turn, to see which differences go with it.
REASONS = {
    "hidden by a usual class, whose sheet Chromium did not load": (
        ".hidden, .d-none, .hide, .is-hidden, .invisible, .u-hidden, .uk-hidden, .ng-hide, .tw-hidden, .gt-hidden"
    ),
    "for screen readers": ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text",
    "of size zero, clipped away or above the screen": "[data-unseen]",
    "the numbers of lines of code": ".linenos, .lineno, .gutter, [class*=line-number i], [class*=lineNumber i]",
}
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
  const isUnseen = (element) =>
    (getComputedStyle(element).fontSize === "0px" && !element.childElementCount) ||
    /^rect\\([01]px, [01]px/.test(getComputedStyle(element).clip) ||
    element.getBoundingClientRect().bottom < -500;
  for (const element of [...page.querySelectorAll("body *")].filter(isUnseen)) element.dataset.unseen = "";
  const without = REASONS.map((selector) => {
    for (const element of page.querySelectorAll(selector)) element.remove();
    return page.body?.innerText ?? "";
  });
  frame.remove();
  return [text, ...without];
});
document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: JSON.stringify(texts) }));
</script>"""


class Difference(NamedTuple):
    number: str
    """Empty where a whole line of prose is lost."""
    line: str
    reason: str
    has_notice: bool
    """Whether the receipt counts hidden passages."""


class Comparison(NamedTuple):
    lines: int
    numbers: int
    differences: list[Difference]


def shown_texts(pages: list[Page]) -> Iterator[list[str]]:
    """For each page: its text, and its text after each of the reasons is taken away."""
    for start in range(0, len(pages), PAGES_A_RUN):
        sources = [decode_html(page.html) for page in pages[start : start + PAGES_A_RUN]]
        with tempfile.TemporaryDirectory() as folder:
            reader = Path(folder, "reader.html")
            script = READER.replace("REASONS", json.dumps(list(REASONS.values())))
            reader.write_text(script.replace("PAGES", json.dumps(sources).replace("<", "\\u003c")))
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


def compare(page: Page, readings: list[str]) -> Comparison:
    document = convert(page.html, url=page.url or None, content_type="text/html", raw=True)
    markdown, (shown, *without) = document.markdown, readings
    text = metrics.visible_text(re.sub(r"(?m)^\[\^", r"\\[^", markdown))
    ours, our_numbers = letters(text), set(numbers_in(text))
    # A cell is a line of its own, since a table may repeat a merged cell or move a block of code below itself.
    lines = list(dict.fromkeys(line.strip() for line in re.split(r"[\n\t]", shown)))
    prose = [line for line in lines if len(line.split()) >= FEWEST_WORDS_OF_PROSE]
    numbers = {number: line for line in lines for number in numbers_in(line)}
    absent = [(number, line) for number, line in numbers.items() if number not in our_numbers]
    # Without the linked style sheets, Chromium runs a count and a date beside it together. That is no loss of ours.
    unspaced = re.sub(r"[\s()]", "", text) if absent else ""
    lost = [(number, line) for number, line in absent if number not in unspaced]
    lost += [("", line) for line in prose if letters(line) not in ours]
    has_notice = bool(document.receipt and document.receipt.hidden)
    differences = [Difference(number, line, reason_for(number, line, without), has_notice) for number, line in lost]
    return Comparison(len(prose), len(numbers), differences)


def reason_for(number: str, line: str, without: list[str]) -> str:
    for reason, text in zip(REASONS, without, strict=True):
        if number not in numbers_in(text) if number else letters(line) not in letters(text):
            return reason
    return ""


def load(source: Path) -> list[Page]:
    if source.is_dir():
        return [Page(str(path), "", "", path.read_bytes()) for path in sorted(source.rglob("*.html"))]
    return metrics.load(source)


def report(pages: list[Page], shown: list[list[str]], listed: int) -> None:
    compared = {page.id: compare(page, readings) for page, readings in zip(pages, shown, strict=True)}
    found = [(name, each) for name, comparison in compared.items() for each in comparison.differences]
    others = sorted((not each.number, name, each) for name, each in found if not each.reason)
    for _, name, each in others[:listed]:
        print(f"{name}: {each.number} in {each.line[:120]!r}")
    for unit, is_number, total in (
        ("numbers", True, sum(each.numbers for each in compared.values())),
        ("lines of prose", False, sum(each.lines for each in compared.values())),
    ):
        lost = [each for _, each in found if bool(each.number) == is_number]
        print(f"{unit}: {total - len(lost)} of {total} ({1 - len(lost) / max(total, 1):.2%})")
        for reason, count in Counter(each.reason for each in lost).most_common():
            print(f"{count:>6} {reason or 'other'}")
        print(
            f"{sum(not each.has_notice for each in lost):>6} of them all on a page whose receipt counts nothing hidden"
        )


if __name__ == "__main__":
    loaded = load(Path(sys.argv[1]))
    report(loaded, list(shown_texts(loaded)), int(sys.argv[2]) if len(sys.argv) > 2 else 1000)
