"""List every token in which webken and an independent reader differ, numbers first.

    documents_compared.py FOLDER... [--exports FOLDER]

PDFs are compared with pdftotext, page by page. Office files are compared with LibreOffice's exports: text and PDF for
a text document, CSV for a workbook, PDF for slides. `--exports` keeps those between runs. A difference of a known kind
is only counted under that kind. Any other is printed, with the words around it.
"""

import argparse
import csv
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt

import webken
from webken.model.document import Document

CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
SLIDES = 'pdf:impress_pdf_Export:{"ExportHiddenSlides":{"type":"boolean","value":"true"}}'
EXPORTS = {
    "txt:Text (encoded):UTF8": (".docx", ".odt"),
    "pdf": (".docx", ".odt"),
    CSV: (".xlsx", ".ods"),
    SLIDES: (".pptx", ".odp"),
}
SUFFIXES = {".pdf", *(suffix for suffixes in EXPORTS.values() for suffix in suffixes)}
FILES_AT_ONCE = 40

# A number keeps its sign, its separators and its percent sign. Chinese and Japanese go by the character.
TOKEN = re.compile(r"(?:(?<![\w.)%-])-)?\d+(?:[.,]\d+)*%?|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|[±≤≥≠×÷°€£¥✓✗☐☑☒]")
OUR_WORDS = re.compile(
    r"^--- Page \d+ ---$|^\[(This page|This sheet|Further right|Not read|Read by OCR).*\]$|\[\^\d+\]:?|\(merged\)|"
    r"overline(?=\()|^#+ Slide \d+",
    re.M,
)
# What the exports do not hold: a description, a comment, a formula, the data behind a chart, a speaker's notes.
BEYOND_EXPORT = re.compile(
    r"\[(?:Picture|Comment|Embedded|Formula|Page header|Page footer|Slide footer|Diagram)(?:\[[^\]]*\]|[^\]])*\]"
    r"|\[Filled in(?s:.*?)(?=^--- |\Z)|\[Chart.*\n\n?(?:\|.*\n)*"
    r"|\[Speaker notes\](?s:.*?)(?=^## |\Z)|\$[^$\n]+\$|`=.*?`|\d{4}-\d\d-\d\d",
    re.M,
)
PDF_NOTES = re.compile(
    r"^\[(This page|Not read|Left out|An equation|A table or|The words in|Formulas on|Text on this|Filled in).*\]$"
    r"|^\[Watermark or stamp:|\(merged\)",
    re.M,
)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Difference(NamedTuple):
    side: str
    token: str
    kind: str
    """Empty if it is of no known kind."""
    times: int
    context: str


def tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("\xad", "")
    return TOKEN.findall(re.sub("[‐‑–−]", "-", text).lower())


def visible(markdown: str) -> str:
    return rendered(OUR_WORDS.sub(" ", markdown))


def rendered(markdown: str) -> str:
    """What a reader of the rendered Markdown sees."""
    pieces = []
    for block in MARKDOWN.parse(markdown):
        pieces.append(f"\n{block.info} " if block.type == "list_item_open" else "\n")
        for token in block.children or [block]:
            pieces.append(" " if token.type in ("softbreak", "hardbreak", "html_inline") else token.content)
    return "".join(pieces)


def export(files: list[Path], folder: Path) -> None:
    for target, suffixes in EXPORTS.items():
        for suffix in suffixes:
            into = folder / suffix[1:] / target[:3]
            wanted = [file for file in files if file.suffix == suffix and not (into / f"{file.stem}.done").exists()]
            for start in range(0, len(wanted), FILES_AT_ONCE):
                batch = wanted[start : start + FILES_AT_ONCE]
                profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
                command = ["soffice", profile, "--headless", "--convert-to", target, "--outdir", into, *batch]
                subprocess.run(command, capture_output=True, check=True, timeout=600)
                for file in batch:
                    (into / f"{file.stem}.done").touch()


def pdftotext(file: Path) -> str:
    return subprocess.run(["pdftotext", file, "-"], capture_output=True).stdout.decode(errors="replace")


def peer_reading(file: Path, folder: Path) -> tuple[str, Counter[str]]:
    if file.suffix == ".pdf":
        text = pdftotext(file)
        return text, Counter(tokens(text))
    folder /= file.suffix[1:]
    plain = [path.read_text(errors="replace") for path in folder.glob(f"txt/{file.stem}.txt")]
    # LibreOffice adds each sheet's name to the file's, which may then look like that of another file.
    others = tuple(f"{other.stem}-" for other in folder.glob(f"csv/{file.stem}-*.done"))
    for sheet in (path for path in folder.glob(f"csv/{file.stem}-*.csv") if not path.name.startswith(others)):
        with sheet.open(errors="replace", newline="") as lines:
            plain += [sheet.stem.removeprefix(f"{file.stem}-"), *(" | ".join(row) for row in csv.reader(lines))]
    printed = "\n".join(map(pdftotext, folder.glob(f"pdf/{file.stem}.pdf")))
    # Print repeats its headers, and adds the numbers of its pages.
    once = set(tokens(printed)) - {str(number) for number in range(1, printed.count("\f") + 1)}
    return "\n".join([*plain, printed]), Counter(tokens("\n".join(plain))) | Counter(once)


def scripted(markdown: str) -> Counter[str]:
    """The pieces of `10^6`, and the `106` that the other reader makes of it."""
    found: Counter[str] = Counter()
    for word in re.findall(r"[^\s|]*[\^_][^\s|]*", markdown):
        found.update(tokens(word) + tokens(re.sub(r"[\^_]\(?|\)|\[|\]", "", word)))
    return found


def office_differences(document: Document, theirs: str, counts: Counter[str]) -> Iterator[Difference]:
    ours = Counter(tokens(visible(document.markdown)))
    left_out = set(tokens(document.left_out))
    beyond = set(tokens(" ".join(BEYOND_EXPORT.findall(document.markdown))))
    scripts = scripted(document.markdown)
    dates = set(tokens(" ".join(re.findall(r"\d+[/.-]\d+[/.-]\d+", theirs))))
    hides = any(item.startswith("hidden") for item in document.receipt.counts)
    our_letters, their_letters = "".join(tokens(visible(document.markdown))), "".join(tokens(theirs))
    for token, count in (counts - ours).items():
        kinds = {
            "a running header or footer, which the receipt names": token in left_out,
            "a superscript or subscript, which we mark": token in scripts,
            "spaced or hyphenated otherwise": is_word(token) and token in our_letters,
            "a date, which we write year first": token in dates,
            "on the axis of a chart, whose data we give": "[Chart" in document.markdown and token.isdigit(),
            "worked out from a formula that we give": "`=" in document.markdown,
            "in a file whose receipt counts hidden parts": hides,
        }
        kind = next((kind for kind, holds in kinds.items() if holds), "")
        yield Difference("lost", token, kind, count, "" if kind else around(token, theirs))
    # Merged cells are repeated, so only a token that the other reader never gives is an added one.
    for token in ours.keys() - set(tokens(theirs)):
        kinds = {
            "a superscript or subscript, which we mark": token in scripts,
            "spaced or hyphenated otherwise": is_word(token) and token in their_letters,
            "a checkbox or symbol that is drawn, or coded in a symbol font": token in "☐☑☒✓✗",
            "a comment, note, formula, chart or description": token in beyond,
        }
        kind = next((kind for kind, holds in kinds.items() if holds), "")
        yield Difference("added", token, kind, ours[token], "" if kind else around(token, document.markdown))


def pdf_differences(document: Document, theirs: str) -> Iterator[Difference]:
    receipt = document.receipt
    margins = set(tokens(rendered(document.left_out)))
    ours_by_page = re.split(r"^--- Page \d+ ---$", document.markdown, flags=re.M)[1:]
    for number, (markdown, printed) in enumerate(zip(ours_by_page, theirs.split("\f"), strict=False), 1):
        shown = rendered(PDF_NOTES.sub(" ", markdown))
        ours, counts = Counter(tokens(shown)), Counter(tokens(printed))
        differing = [("lost", token, count) for token, count in (counts - ours).items()]
        differing += [("added", token, count) for token, count in ours.items() if token not in counts]
        if not differing:
            continue
        scripts = scripted(markdown.replace("\\", ""))
        addresses = squeezed(unquote(" ".join(re.findall(r"(?:https?:|mailto:|www\.)\S+", markdown))))
        headings = set(tokens(" ".join(re.findall(r"^#+ .*", markdown, re.M))))
        filled = set(tokens(markdown.partition("[Filled in")[2]))
        # pdftotext drops a hyphen at the end of a line, even between figures.
        hyphenated = [squeezed(word) for word in re.findall(r"\S+-\S+", shown)]
        for side, token, count in differing:
            other = squeezed(shown if side == "lost" else printed)
            kinds = {
                "a running header or footer, which the receipt counts": side == "lost" and token in margins,
                "a superscript or subscript, which we mark": token in scripts,
                "a word that is spaced or hyphenated otherwise": is_word(token) and token in other,
                "on a page that is named as garbled, scanned or drawn": receipt.read[number] != "text",
                "on a page with hidden words, which it counts": side == "lost" and "[Left out: words" in markdown,
                "on a page with formulas, a drawing or a doubt, which it names": number in receipt.doubts,
                "part of an address, which we give whole or as a link": squeezed(unquote(token)) in addresses,
                "figures around a hyphen": squeezed(token) in other
                and any(squeezed(token) in word for word in hyphenated),
                "a bookmark's title that the page does not print": side == "added" and token in headings,
                "a note or a form's value": side == "added" and token in filled,
                "a checkbox or symbol that is drawn, or coded in a symbol font": side == "added" and token in "☐☑☒✓✗",
            }
            kind = next((kind for kind, holds in kinds.items() if holds), "")
            context = "" if kind else f"page {number}: {around(token, printed if side == 'lost' else shown)}"
            yield Difference(side, token, kind, count, context)


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", "".join(tokens(text)))


def is_word(token: str) -> bool:
    return token.isalpha()


def around(token: str, text: str) -> str:
    text = re.sub("[‐‑–−]", "-", unicodedata.normalize("NFKC", text))
    match = re.search(rf"(?<![\w.]){re.escape(token)}(?!\w)", text, re.I) or re.search(re.escape(token), text, re.I)
    return " ".join(text[max(match.start() - 25, 0) : match.end() + 25].split()) if match else ""


def compare(files: list[Path], exports: Path, most_shown: int | None) -> None:
    export(files, exports)
    totals: Counter[str] = Counter()
    for file in files:
        theirs, counts = peer_reading(file, exports)
        try:
            document = webken.convert(file.read_bytes())
        except webken.Error as error:
            print(f"{file.name}: {error.code}; the other reader gives {counts.total()} tokens")
            totals["files refused"] += 1
            continue
        if not counts:
            totals["files in which the other reader finds nothing"] += 1
            continue
        totals["files"] += 1
        totals["tokens"] += counts.total()
        unexplained = []
        is_pdf = document.kind == "pdf"
        found = pdf_differences(document, theirs) if is_pdf else office_differences(document, theirs, counts)
        for side, token, kind, count, context in found:
            totals[f"{side}: {kind or ('other words' if is_word(token) else 'other numbers and signs')}"] += count
            if not kind:
                unexplained.append((is_word(token), side, token, count, context))
        if unexplained:
            print(f"{file.name}: {len(unexplained)} different tokens")
        else:
            totals["files with no other difference"] += 1
        for _, side, token, count, context in sorted(unexplained)[:most_shown]:
            print(f"    {side} {token} ({count}): {context}")
    for name, count in sorted(totals.items()):
        print(f"{count:>10,} {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--exports", type=Path)
    parser.add_argument("--only", nargs="+", default=SUFFIXES, help="suffixes, such as .pdf")
    parser.add_argument("--most", type=int, help="show at most this many tokens a file")
    options = parser.parse_args()
    found = sorted(path for folder in options.folders for path in folder.rglob("*") if path.suffix in options.only)
    with tempfile.TemporaryDirectory() as scratch:
        compare(found, options.exports or Path(scratch), options.most)
