"""`upload_file`: give files to an input, or to the chooser that a button opens."""

import asyncio

from webken.browsing.actions.pointer import click_on
from webken.browsing.profile import Json
from webken.browsing.running_step import Run
from webken.browsing.targets import Target, locate, unready
from webken.model.text import shorten


async def upload_file(run: Run) -> None:
    """Give files to an input or a button."""
    gate, tab = run.context.gate, await run.tab()
    verb = f"upload to {shorten(tab.url, 100)}"
    paths = [str(await gate.authorize_file(path, documents_only=False, verb=verb)) for path in run.step.files or ()]
    target = await locate(run, run.step.selector or "")
    frame, field = target.frame, await target.frame.call("fileInput", target.ref)
    node = {"objectId": await frame.handle(field)} if field else await _chooser_of(run, target)
    await run.send_input(tab, frame.send("DOM.setFileInputFiles", files=paths, **node))
    await run.settle(tab, frame)


async def _chooser_of(run: Run, button: Target) -> Json:
    """The hidden input behind a button that opens a file chooser."""
    tab, frame = await run.tab(), button.frame
    await frame.send("Page.setInterceptFileChooserDialog", enabled=True)
    opened = tab.expect("Page.fileChooserOpened")
    try:
        await click_on(run, button)
        await asyncio.wait([opened], timeout=run.patience(1))
    finally:
        await frame.send("Page.setInterceptFileChooserDialog", enabled=False)
    if not opened.done() or "backendNodeId" not in opened.result():
        raise await unready(button, "is not a file input, and clicking it opened no file chooser")
    return {"backendNodeId": opened.result()["backendNodeId"]}
