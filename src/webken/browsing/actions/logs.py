"""Steps that read the console, network and dialog logs."""

from webken.browsing.logs import Kind, tally
from webken.browsing.running_step import Run
from webken.policy.redact import redact_url


async def get_console_logs(run: Run) -> None:
    if run.browser.active:
        await (await run.tab()).watch_console()
    _drain(run, "console")


async def get_network_logs(run: Run) -> None:
    if run.step.all:
        _drain(run, "network", "success")
    else:
        _drain(run, "network")


async def get_dialog_logs(run: Run) -> None:
    _drain(run, "dialog")


def _drain(run: Run, *kinds: Kind) -> None:
    entries, dropped = run.browser.logs.drain(*kinds)
    run.text = "\n".join(tally(entry.line() for entry in entries))
    run.value = [
        {"level": entry.label, "text": redact_url(entry.text), "page": redact_url(entry.page)} for entry in entries
    ]
    if not entries:
        run.said.append("No entries.")
    if dropped:
        run.said.append(f"{dropped} older entries were dropped.")
