"""The bodies of a request and its response: fetched from the browser, masked and bounded."""

import re

from webken.browsing.logs import Exchange
from webken.browsing.profile import CdpError, Profile
from webken.policy.redact import is_secret

LONGEST_SHOWN = 8000
_LONGEST_MASKED = 2 * LONGEST_SHOWN
# A name and its value: in JSON, in a form's encodings, and in an HTML field.
_NAMED_VALUES = (
    re.compile(r'"(?P<name>[^"\\\n]{1,64})"\s*:\s*"(?P<value>(?:[^"\\]|\\.)*)'),
    re.compile(r'"(?P<name>[^"\\\n]{1,64})"\s*:\s*(?P<value>\d+)'),
    re.compile(r"(?:^|[?&])(?P<name>[\w.%\[\]-]{1,64})=(?P<value>[^&\s\"'<>]+)"),
    re.compile(r'name="(?P<name>[^"\n]{1,64})"\r?\n\r?\n(?P<value>[^\r\n]+)'),
    re.compile(r'name="(?P<name>[^"\n]{1,64})"[^<>]{0,200}?(?:value|content)="(?P<value>[^"]+)'),
)


async def response_body(profile: Profile, exchange: Exchange) -> str | None:
    """None if it is not text, or the browser does not have it."""
    if exchange.received is None and exchange.request_id:
        try:
            asked = {"requestId": exchange.request_id}
            reply = await profile.send(exchange.tab_id, exchange.session, "Network.getResponseBody", asked)
        except CdpError:
            return None
        if not reply["base64Encoded"] or not reply["body"]:
            exchange.received = reply["body"][:_LONGEST_MASKED]
    return exchange.received


def shown_body(body: str) -> str:
    text = body[:_LONGEST_MASKED]
    for pattern in _NAMED_VALUES:
        text = pattern.sub(_masked, text)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}… (cut at {LONGEST_SHOWN:,} characters)"


def _masked(match: re.Match[str]) -> str:
    name = re.sub(r"(\d|_?confirm\w*|\]|%5D)$", "", match["name"], flags=re.IGNORECASE)
    if not (match["value"] and is_secret(name, match["value"])):
        return match[0]
    return match[0][: match.start("value") - match.start()] + "REDACTED"
