"""Steps that read the console, network and dialog logs."""

import asyncio
from collections import Counter
from contextlib import suppress

from webken.browsing.bodies import response_body, shown_body
from webken.browsing.logs import Entry, Kind, tally
from webken.browsing.profile import CdpError
from webken.browsing.running_step import Run
from webken.browsing.sources import said_of, source_of
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.policy.redact import redact_url

_SOURCE_SECONDS = 5


async def get_console_logs(run: Run) -> None:
    """Read and empty the console log."""
    tab = await run.tab() if run.browser.active else None
    if tab:
        await tab.watch_console()
    entries = _drain(run, "console")
    sources = await _sources(run, tab, entries) if tab else {}
    run.text = "\n".join(tally(entry.line() + said_of(sources.get(entry.serial, "")) for entry in entries))


async def _sources(run: Run, tab: Tab, entries: list[Entry]) -> dict[int, str]:
    """Of this page's errors. The log must be readable even when the page hangs or has gone."""
    sources = {}
    with suppress(CdpError, Error, TimeoutError):
        async with asyncio.timeout(min(_SOURCE_SECONDS, run.remaining / 2)):
            for entry in entries:
                if entry.is_news and entry.document == tab.tree.document:
                    sources[entry.serial] = redact_url(await source_of(tab, entry, own_maps_only=True))
    return sources


async def get_network_logs(run: Run) -> None:
    """Read and empty the log of failed requests, or of all; or give one request with its bodies."""
    if run.step.index:
        await _show_request(run, run.step.index)
        return
    entries = _drain(run, "network", "success") if run.step.all or run.step.text else _drain(run, "network")
    latest = {entry.line(): entry for entry in entries}
    times = Counter(entry.line() for entry in entries)
    lines = [f"#{entry.exchange.index} {line}" if entry.exchange else line for line, entry in latest.items()]
    counts = [f" (×{times[line]})" if times[line] > 1 else "" for line in latest]
    run.text = "\n".join(line + count for line, count in zip(lines, counts, strict=True))


async def get_dialog_logs(run: Run) -> None:
    """Read and empty the log of dialogs."""
    run.text = "\n".join(tally(entry.line() for entry in _drain(run, "dialog")))


def _drain(run: Run, *kinds: Kind) -> list[Entry]:
    logs, wanted = run.browser.logs, (run.step.text or "").casefold()
    # The text as it will be shown, or a filter could guess a masked value letter by letter.
    entries, dropped = logs.drain(kinds, lambda entry: wanted in run.browser.secrets.mask(entry.line()).casefold())
    run.value = [_as_data(entry) for entry in entries]
    if not entries:
        others = len(logs.since(0, kinds))
        run.said.append(f"No entry of {others} holds that text." if others else "No entries.")
    if dropped:
        run.said.append(f"{dropped} older entries were dropped.")
    return entries


def _as_data(entry: Entry) -> dict[str, str | int]:
    data: dict[str, str | int] = {"level": entry.label, "text": redact_url(entry.text), "page": redact_url(entry.page)}
    if entry.exchange:
        data["index"] = entry.exchange.index
    return data


async def _show_request(run: Run, index: int) -> None:
    entry = run.browser.logs.request(index)
    if not (entry and entry.exchange):
        remedy = "`get_network_logs` with `all` or `text` lists each request after its number."
        raise Error("bad_arguments", f"The log has no request #{index}.", remedy)
    exchange = entry.exchange
    received = await response_body(run.browser.profile, exchange)
    bodies = {"request_body": exchange.sent, "response_body": received}
    masked = {name: body and shown_body(run.browser.secrets.mask(body)) for name, body in bodies.items()}
    run.value = _as_data(entry) | masked
    lines = [f"#{index} {entry.line()}"]
    if masked["request_body"]:
        lines += ["Request body:", masked["request_body"]]
    if masked["response_body"]:
        lines += [f"Response body ({exchange.media_type}):", masked["response_body"]]
    run.text = "\n".join(lines)
    if exchange.sent is None:
        run.said.append("The request's body was too large to keep, or holds a file.")
    if received is None:
        run.said.append("The response's body is not text, is over 1 MB, has not ended, or went with its page.")
    elif not received:
        run.said.append("The response has no body.")
