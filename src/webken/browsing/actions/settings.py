"""Steps that set how the browser shows pages and answers their dialogs."""

from webken.browsing.running_step import Run


async def set_viewport(run: Run) -> None:
    browser = run.browser
    browser.viewport = (run.step.width or 0, run.step.height or 0)
    for tab in [tab for tab in browser.tabs.values() if tab.frames]:
        await tab.resize(browser.viewport)
    if browser.active:
        await run.settle(await run.tab())


async def set_dialog_behavior(run: Run) -> None:
    run.browser.dialog_action, run.browser.prompt_text = run.step.dialog_action or "dismiss", run.step.prompt_text
