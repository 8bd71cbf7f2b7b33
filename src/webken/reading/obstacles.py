"""The errors for a response that stands in the way of a page instead of being it."""

import re
from http import HTTPStatus

from webken.extract import convert
from webken.extract.sniffing import is_binary, sniff
from webken.model.document import Document, Obstacle
from webken.model.error_codes import Code
from webken.model.errors import Error
from webken.model.text import Call, Quote, shorten
from webken.policy.urls import Url
from webken.reading.conversion import TEXT_FORMATS
from webken.reading.downloads import Download
from webken.workers.off_loop import run_off_loop

_IN_CHROME = 'If the user can open it, read it with web_browser and profile "chrome"; otherwise use another source.'
_OBSTACLES: dict[Obstacle, tuple[Code, str, str]] = {
    "challenge": ("blocked", "the site answered with a bot challenge", f"Try the site's /llms.txt. {_IN_CHROME}"),
    "refusal": ("blocked", "the site answered with a refusal", _IN_CHROME),
    "login": ("login_required", "the site answered with a login page", _IN_CHROME),
    "not_found": ("not_found", "the site answered with a not-found page", "Check the URL, or search for the page."),
    "empty_shell": ("needs_javascript", "it has no readable text until its scripts run", "Render it:"),
}
_REMEDIES = {
    401: f"It needs a login. {_IN_CHROME}",
    403: _IN_CHROME,
    404: "Check the URL, or search for the page.",
    410: "It is gone: search for another source.",
    429: "Wait, then try again.",
}
_BY_PASSWORD = re.compile(r"basic|digest|ntlm|negotiate", re.IGNORECASE)
_QUOTED_BYTES = 200_000
_LONGEST_QUOTE = 400


class HttpAuthError(Error):
    """The server wants a name and password with each request. A saved login holds none."""


def obstacle_error(url: Url, obstacle: Obstacle, status: int | None = None) -> Error:
    code, cause, remedy = _OBSTACLES[obstacle]
    call = Call("web_fetch", {"url": url.href, "via": "render"}) if obstacle == "empty_shell" else None
    with_status = f" (HTTP {status})" if status else ""
    return Error(code, f"{url.shown} was not read: {cause}{with_status}.", remedy, call, status=status)


async def download_error(url: Url, download: Download) -> Error:
    """For a download whose status is not a success."""
    page = await _error_page(download)
    if download.headers.get("cf-mitigated") == "challenge" or (page and page.obstacle == "challenge"):
        return obstacle_error(url, "challenge", download.status)
    if download.status in (401, 403) and page and page.obstacle == "login":
        return obstacle_error(url, "login", download.status)
    said = shorten(re.sub(r"^`{3,}\w*$", "", page.markdown[:5000], flags=re.MULTILINE), _LONGEST_QUOTE) if page else ""
    error = status_error(url, download.status, Quote(url.shown, said) if said else None)
    if download.status == 401 and _BY_PASSWORD.match(download.headers.get("www-authenticate", "")):
        message = f"{error.message} It asks for HTTP authentication, which a saved login cannot give."
        return HttpAuthError(error.code, message, _IN_CHROME, quote=error.quote, status=error.status)
    if download.retry_after is not None:
        error.remedy = f"Try again in {download.retry_after:.0f} seconds."
    return error


async def _error_page(download: Download) -> Document | None:
    """Only a page is worth quoting. Anything else, such as a PDF, is not parsed at all."""
    start, content_type = download.body[:_QUOTED_BYTES], download.headers.get("content-type")
    if is_binary(start[:1024]) or sniff(start, content_type) not in TEXT_FORMATS:
        return None
    try:
        return await run_off_loop(len(start), convert, start, content_type=content_type)
    except Error:
        return None


def status_error(url: Url, status: int, quote: Quote | None = None) -> Error:
    phrase = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    remedy = _REMEDIES.get(status, "Try again later, or use another source." if status >= 500 else "Check the URL.")
    return Error("http_error", f"{url.shown} was not read: HTTP {status}{phrase}.", remedy, quote=quote, status=status)
