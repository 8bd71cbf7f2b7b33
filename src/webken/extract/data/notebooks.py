"""A Jupyter notebook as its Markdown, code and text output."""

import re
from collections import Counter
from typing import Any, NamedTuple

from webken.extract.data.markup import nested
from webken.extract.data.values import as_dict, as_json, as_list, as_text
from webken.extract.text import fence

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# What a progress bar drew before it went back to the start of its line.
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])", re.MULTILINE)
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+|(?<=\]\()attachment:[^)\n]+")
_OBJECT_NAME = re.compile(r"<[^\n]*>")


class Notebook(NamedTuple):
    markdown: str
    cells: int
    pictures: int
    others: int
    """Outputs that are neither text nor a picture, such as widgets."""


def is_notebook(value: Any) -> bool:
    notebook = as_dict(value)
    return "nbformat" in notebook and isinstance(notebook.get("cells", notebook.get("worksheets")), list)


def write_notebook(notebook: dict[str, Any], url: str | None) -> Notebook:
    sheets = as_list(notebook.get("worksheets")) or [notebook]
    cells = [as_dict(cell) for sheet in sheets for cell in as_list(as_dict(sheet).get("cells"))]
    metadata = as_dict(notebook.get("metadata"))
    stated = as_dict(metadata.get("language_info")).get("name") or as_dict(metadata.get("kernelspec")).get("language")
    blocks: list[str] = []
    counts: Counter[str] = Counter()
    for cell in cells:
        source = _joined(cell.get("source", cell.get("input")))
        if cell.get("cell_type") == "markdown":
            text, pictures = _EMBEDDED_PICTURE.subn("picture", source)
            counts["pictures"] += pictures
            blocks.append(nested(text, 0))
        elif cell.get("cell_type") == "heading":
            level = as_text(cell.get("level"))
            blocks.append(f"{'#' * (int(level) if level in tuple('123456') else 1)} {source}")
        elif source.strip():
            language = as_text(stated or cell.get("language")) if cell.get("cell_type") == "code" else "text"
            blocks.append(fence(source, re.sub(r"[^\w+#-]", "", language).lower()))
        blocks += [_output(as_dict(output), counts, url) for output in as_list(cell.get("outputs"))]
    markdown = "\n\n".join(block.rstrip("\n") for block in blocks if block.strip()) + "\n"
    return Notebook(markdown, len(cells), counts["pictures"], counts["others"])


def _output(output: dict[str, Any], counts: Counter[str], url: str | None) -> str:
    if "ename" in output:
        lines = "\n".join(map(as_text, as_list(output.get("traceback"))))
        return _printed("Error", lines or f"{as_text(output['ename'])}: {as_text(output.get('evalue'))}")
    # Version 3 keeps the forms of an output beside its other keys, under short names.
    forms = {kind.rpartition("/")[2]: form for kind, form in as_dict(output.get("data", output)).items()}
    plain = _joined(forms.get("plain", forms.get("text")))
    if forms.keys() & {"png", "jpeg", "gif", "webp", "svg+xml", "svg"}:
        counts["pictures"] += 1
        return "Output: a picture."
    if "markdown" in forms:
        return f"Output:\n\n{nested(_joined(forms['markdown']), 5)}"
    if plain.strip() and not _OBJECT_NAME.fullmatch(plain):
        return _printed("Output", plain)
    if "html" in forms:
        from webken.extract.html import convert_html

        if text := convert_html(_joined(forms["html"]), url=url, raw=True).markdown.strip():
            return f"Output:\n\n{nested(text, 5)}"
    if "latex" in forms or "json" in forms:
        return _printed("Output", _joined(forms.get("latex")) or as_json(forms.get("json")))
    if forms.keys() - {"plain", "text", "name", "stream", "output_type", "metadata", "prompt_number"}:
        counts["others"] += 1
        return "Output: interactive, with no text."
    return _printed("Output", plain) if plain.strip() else ""


def _printed(label: str, text: str) -> str:
    return f"{label}:\n{fence(_OVERWRITTEN.sub('', _COLOURS.sub('', text)), 'text')}"


def _joined(lines: Any) -> str:
    return "".join(map(as_text, lines)) if isinstance(lines, list) else as_text(lines)
