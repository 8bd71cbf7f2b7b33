"""Steps that set how the browser shows pages and answers their dialogs."""

from webken.browsing.emulation import SIZES
from webken.browsing.running_step import Run


async def set_viewport(run: Run) -> None:
    """Set the size, device or colour scheme of every tab."""
    browser, step, screen = run.browser, run.step, run.browser.screen
    if step.device:
        screen = screen._replace(size=SIZES[step.device], device=step.device)
    if step.width and step.height:
        screen = screen._replace(size=(step.width, step.height))
    browser.screen = screen._replace(color_scheme=step.color_scheme or screen.color_scheme)
    for tab in [tab for tab in browser.tabs.values() if tab.frames]:
        await tab.emulate(browser.screen)
    if browser.active:
        await run.settle(await run.tab())


async def set_dialog_behavior(run: Run) -> None:
    """Say how dialogs are answered."""
    run.browser.dialog_action, run.browser.prompt_text = run.step.dialog_action or "dismiss", run.step.prompt_text
