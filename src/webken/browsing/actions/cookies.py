"""Steps that list and set cookies."""

import json

from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.steps import Cookie
from webken.model.errors import Error

_COOKIE_FACTS = {
    "name": "name",
    "domain": "domain",
    "path": "path",
    "httpOnly": "http_only",
    "secure": "secure",
    "sameSite": "same_site",
}


async def get_cookies(run: Run) -> None:
    """List the cookies, without their values."""
    cookies = await run.browser.profile.cookies()
    run.value = [
        {ours: cookie[theirs] for theirs, ours in _COOKIE_FACTS.items() if theirs in cookie} for cookie in cookies
    ]
    run.text = "\n".join(json.dumps(cookie, ensure_ascii=False) for cookie in run.value)
    run.said.append("Values are never shown." if cookies else "No cookies.")


async def set_cookies(run: Run) -> None:
    """Set cookies."""
    cookies = run.step.cookies or []
    run.browser.secrets.add_cookies((cookie.name, cookie.value) for cookie in cookies)
    try:
        await run.browser.profile.set_cookies(run.context, [_for_cdp(cookie) for cookie in cookies])
    except CdpError:
        remedy = "Each needs an http(s) `url`, or a `domain`; a name or value cannot hold `;`."
        raise Error("bad_arguments", "The browser refused these cookies.", remedy) from None


def _for_cdp(cookie: Cookie) -> Json:
    fields = {theirs: getattr(cookie, ours) for theirs, ours in _COOKIE_FACTS.items()}
    fields |= {"value": cookie.value, "url": cookie.url, "path": cookie.path or "/"}
    return {name: value for name, value in fields.items() if value is not None}
