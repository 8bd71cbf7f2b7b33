"""web_browser: choose the profile, run the steps, and keep secrets out of what they show."""

from functools import partial

from webken.browsing.actions import ACTIONS
from webken.browsing.browsers import Browsers
from webken.browsing.profile import Profile
from webken.browsing.runner import run_steps
from webken.browsing.running_step import Run
from webken.browsing.secrets import Secrets
from webken.context import Context
from webken.facts.browser import Browsed
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.logins import Login
from webken.model.text import Call, Quote, printable
from webken.policy.credentials import is_credential
from webken.policy.redact import redact_url, without_keys
from webken.tools.browser import BrowserArgs


async def run(args: BrowserArgs, context: Context) -> Browsed:
    browser = context.shared(Browsers).of(_profile(args, context))
    for items in context.login.storage.values() if context.login else ():
        browser.secrets.add_cookies(item for item in items.items() if is_credential(*item))
    runs = await run_steps(browser, context, args.steps)
    for each in runs:
        _mask(each, browser.secrets)
        each.text = without_keys(each.text, context.settings.secrets)
    # Half the budget is allowed for headings and notes.
    room = context.caller.budget(args.max_chars).share(2)
    may_be_cut = not room.holds("\n".join(text for each in runs for text in (each.text, *each.news)))
    kept = {}
    for index, each in enumerate(runs):
        if may_be_cut and each.text and not each.resume:
            kept[index] = await _keep(each, context, browser.profile.login())
    return Browsed(runs, len(args.steps), args.profile, browser.status(), kept)


def _profile(args: BrowserArgs, context: Context) -> Profile:
    if args.profile != "chrome":
        from webken.browsing.isolated.profile import IsolatedProfile

        return context.shared(IsolatedProfile)
    if not context.caller.may_use.logins:
        raise Error("refused", "This server does not drive anyone's signed-in Chrome.", "Leave out `profile`.")
    if context.login:
        raise Error("bad_arguments", "The user's Chrome has its own logins.", "Leave out `login` or `profile`.")
    from webken.browsing.chrome.profile import ChromeProfile

    return context.shared(ChromeProfile)


def _mask(run: Run, secrets: Secrets) -> None:
    """Take passwords and cookie values out of all that a step will show."""
    is_page = ACTIONS[run.step.action].view != "none"
    mask = partial(secrets.mask, at=run.url)
    run.text, run.title = mask(run.text, is_page=is_page), mask(run.title, is_page=True)
    run.news, run.value = [secrets.mask(line) for line in run.news], secrets.mask_data(run.value)
    run.url = run.url and mask(run.url, is_page=True)
    if error := run.error:
        error.message = mask(error.message, is_page=True)
        if error.quote:
            source = mask(redact_url(error.quote.source), is_page=True)
            error.quote = Quote(source, mask(error.quote.text, is_page=is_page))


async def _keep(run: Run, context: Context, login: Login | None) -> str:
    """Running the step again would not give this text again."""
    # Imported here: most sessions never need the store.
    from webken.tools.memory import Item, remember

    document = Document(markdown=printable(run.text), kind="text", url=run.url and redact_url(run.url))
    again = Call("web_browser", {"steps": [{"action": "get_accessibility_snapshot"}]})
    return await remember(context, [Item(run.step.action, document, private=True)], again=again, login=login)
