"""Steps that read the page, or wait for it."""

import asyncio
import re
from unicodedata import normalize

from webken.browsing.frames import Frame
from webken.browsing.running_step import Run
from webken.browsing.snapshots import snapshot
from webken.browsing.targets import NotReady, patiently, scope, search
from webken.model.errors import Error
from webken.model.text import shorten

_MARKUP = re.compile(r"\[e\d+ ")
_IDLE_SECONDS = 0.5
_WAIT_SECONDS = 30
_LONGEST_MATCH = 400


async def get_accessibility_snapshot(run: Run) -> None:
    """Give the page's text, with a ref on each control."""
    frame, ref = await scope(run)
    lines = await snapshot(frame, ref, with_urls=ref is not None)
    if ref is None and frame.parent is None:
        (await run.tab()).shown = lines
    run.text, run.resume, run.hidden_chars = "\n".join(lines), run.step, frame.tree.hidden_chars
    _say_if_empty(run)


def _say_if_empty(run: Run) -> None:
    if not run.text:
        run.said.append("There is no visible text.")


async def find(run: Run) -> None:
    """The snapshot's lines that hold the text, or failing that all of its words, each under its heading."""
    frame, ref = await scope(run)
    lines = await snapshot(frame, ref, with_urls=True)
    wanted, folded = (
        " ".join(_folded(run.step.text or "").split()),
        [_folded(" ".join(_MARKUP.sub("[", line).split())) for line in lines],
    )
    words = [wanted] if any(wanted in line for line in folded) else wanted.split()
    # Apart from one another, "3" is not in "2023".
    is_whole = [re.compile(rf"(?<!\w){re.escape(word)}" + (r"(?!\w)" if word.isdigit() else "")) for word in words]
    found: list[str] = []
    heading, matches = None, 0
    for line, lower in zip(lines, folded, strict=True):
        if wanted in lower or (len(words) > 1 and all(word.search(lower) for word in is_whole)):
            if heading and not line.startswith("#"):
                found.append(heading)
            found.append(_around(line, max(0, _folded(line).find(words[0])) if words else 0))
            heading, matches = None, matches + 1
        elif line.startswith("#"):
            heading = line
    run.said.append(f"{matches or 'No'} matching {'line' if matches == 1 else 'lines'} of {len(lines)}.")
    run.text, run.resume, run.value = "\n".join(found), run.step, matches
    if not matches:
        run.hidden_chars = frame.tree.hidden_chars


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _around(line: str, at: int) -> str:
    start = max(0, min(at - _LONGEST_MATCH // 2, len(line) - _LONGEST_MATCH))
    end = start + _LONGEST_MATCH
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")


async def get_text(run: Run) -> None:
    """Give the visible text."""
    frame, ref = await scope(run)
    run.text, run.resume = await frame.call("visibleText", ref), run.step
    await _count_left_out(run, frame, ref)
    _say_if_empty(run)


async def _count_left_out(run: Run, frame: Frame, ref: str | None) -> None:
    left_out = await frame.call("leftOut", ref)
    run.hidden_chars = left_out["hidden"]
    if left_out["hasMoreRows"]:
        run.said.append("A list here draws only some of its rows: scroll it for more.")


async def get_content(run: Run) -> None:
    """Give the HTML."""
    frame, ref = await scope(run)
    run.text, run.resume = await frame.call("markup", ref, "source"), run.step


async def get_markdown(run: Run) -> None:
    """Give the page as Markdown."""
    # Imported here: most sessions never need the converter.
    from webken.extract.html import convert_html
    from webken.workers.pool import run_in_worker

    frame, ref = await scope(run)
    html, limit = await frame.call("markup", ref, "displayed"), run.context.settings.max_page_bytes
    if len(html) > limit:
        raise Error(
            "too_large", f"The page's HTML is over {limit:,} characters.", "Give a `selector`, or use `get_text`."
        )
    await _count_left_out(run, frame, ref)
    document = await run_in_worker(convert_html, html, url=frame.url, raw=True)
    run.text, run.resume = document.markdown, run.step
    _say_if_empty(run)


async def wait_for(run: Run) -> None:
    """Wait for an element, a text or an idle network; with only a timeout, for that long."""
    step, tab = run.step, await run.tab()
    state, selector = step.state or "visible", step.selector
    if step.text:
        # As a pattern, so that nothing in the text is read as part of a selector.
        words = r"\s+".join(re.sub(r"[^\w]", lambda sign: _escaped(sign[0]), word) for word in step.text.split())
        selector = f"{step.selector} >> text=/{words}/i" if step.selector else f"text=/{words}/i"
    if step.timeout and not (selector or step.networkidle):
        await asyncio.sleep(run.patience(step.timeout))
        await run.settle(tab)
        return
    name = " with ".join(f"`{shorten(each, 200)}`" for each in (step.selector, step.text) if each)

    async def attempt() -> None:
        if selector:
            _, found = await search(run, selector, step.frame)
            present = found["visible"] if state in ("visible", "hidden") else found["count"] > 0
            if present != (state in ("visible", "attached")):
                raise NotReady(_gave_up(f"{name} did not become {state}"))
        if (step.networkidle or not selector) and not tab.traffic.is_idle(_IDLE_SECONDS):
            raise NotReady(_gave_up("The network did not fall idle"))

    await patiently(run, attempt, _WAIT_SECONDS)
    await run.settle(tab)


def _escaped(sign: str) -> str:
    return f"\\x{ord(sign):02x}" if sign.isascii() else sign


def _gave_up(what: str) -> Error:
    return Error("timeout", f"{what} in time.", "Take a snapshot, or give a longer `timeout`.")
