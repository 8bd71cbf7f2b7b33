"""`web_browser`: choose the profile, run the steps, and report them."""

from pkgutil import resolve_name

from webken.browsing.browsers import Browsers
from webken.browsing.profile import Profile
from webken.browsing.runner import run_steps
from webken.context import Context
from webken.model.errors import Error
from webken.model.result import Reply
from webken.tools.browser import BrowserArgs, BrowserData
from webken.tools.step_reports import mask, record_of, report

_PROFILES = {
    "isolated": "webken.browsing.isolated.profile:IsolatedProfile",
    "chrome": "webken.browsing.chrome.profile:ChromeProfile",
}


async def run(args: BrowserArgs, context: Context) -> Reply[BrowserData]:
    if args.profile == "chrome" and (not context.caller.may_use.logins):
        raise Error("refused", "This server does not drive anyone's signed-in Chrome.", "Leave out `profile`.")
    profile: Profile = context.shared(resolve_name(_PROFILES[args.profile or "isolated"]))
    browser = context.shared(Browsers).of(profile)
    runs = await run_steps(browser, context, args.steps)
    for each in runs:
        mask(each, browser.secrets)
    if error := runs[0].error:
        raise _with_context(error, runs[0].said, len(args.steps))
    return Reply(
        parts=report(runs, args, context),
        data=BrowserData(steps=[record_of(each) for each in runs], status=browser.status()),
        images=[image for each in runs for image in each.images],
        failed=runs[-1].error is not None,
    )


def _with_context(error: Error, notes: list[str], steps: int) -> Error:
    message = " ".join([*notes, *[f"Step 1 of {steps} failed, so no other ran."] * (steps > 1), error.message])
    return Error(error.code, message, error.remedy, error.call, error.quote, error.status)
