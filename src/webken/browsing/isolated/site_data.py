"""Moving cookies and localStorage between a browser context and a saved login."""

import asyncio
import json
import time
from collections.abc import Iterable
from typing import Any

import msgspec

from webken.browsing.frames import result_of
from webken.browsing.isolated.process import Process
from webken.browsing.profile import CdpError, Json
from webken.browsing.tasks import spawn
from webken.model.logins import Cookie, Login, SiteData
from webken.policy.credentials import cookies_of_host
from webken.policy.urls import Url, parse_url

_EMPTY_PAGE = {"responseCode": 200, "responseHeaders": [{"name": "Content-Type", "value": "text/html"}], "body": ""}
_READ = "JSON.stringify(Object.fromEntries(Object.keys(localStorage).map((key) => [key, localStorage.getItem(key)])))"


class SiteStorage:
    """Storage can be reached only from a page of its origin. That page is an empty one of ours, in a scratch tab."""

    def __init__(self, process: Process, context_id: str) -> None:
        self._process, self._context_id = process, context_id
        self._session: str | None = None
        self._attached: asyncio.Future[str] | None = None

    async def restore(self, login: Login) -> int:
        """Returns how many cookies the browser would not take."""
        urls, now = map(parse_url, login.origins), time.time()
        cookies = [_bound(cookie, url) for url in urls for cookie in cookies_of_host(login.cookies, url, now)]
        sent = (self._command("Storage.setCookies", cookies=[cookie]) for cookie in cookies)
        outcomes = await asyncio.gather(*sent, return_exceptions=True)
        await self._run(
            {
                origin: f"for (const item of {json.dumps(list(items.items()))}) localStorage.setItem(...item)"
                for origin, items in login.storage.items()
                if items and origin in login.origins
            }
        )
        return sum(isinstance(each, CdpError) for each in outcomes)

    async def read(self, origins: Iterable[str]) -> SiteData:
        # A partitioned cookie belongs to a frame inside another site.
        cookies = [
            each for each in (await self._command("Storage.getCookies"))["cookies"] if "partitionKey" not in each
        ]
        stored = await self._run(dict.fromkeys(origins, _READ))
        return SiteData(msgspec.convert(cookies, list[Cookie]), {key: json.loads(each) for key, each in stored.items()})

    def takes(self, session: str | None, method: str, params: Json) -> bool:
        """Whether this event is the scratch tab's, which nothing else may hear of."""
        if method == "Target.attachedToTarget" and self._attached and not self._attached.done():
            # This comes before the answer that names the new tab.
            target = params["targetInfo"]
            if target["type"] == "page" and "openerId" not in target:
                self._session = params["sessionId"]
                self._attached.set_result(target["targetId"])
                return True
        if session is None or session != self._session:
            return False
        if method == "Fetch.requestPaused":
            spawn(self._send("Fetch.fulfillRequest", requestId=params["requestId"], **_EMPTY_PAGE))
        return True

    async def _run(self, scripts: dict[str, str]) -> dict[str, Any]:
        """Each origin's script, and what it returned."""
        if not scripts:
            return {}
        self._attached = asyncio.get_running_loop().create_future()
        made = await self._command("Target.createTarget", url="about:blank", background=True)
        try:
            if await self._attached != made["targetId"]:
                raise CdpError("Another tab opened at the same moment")
            await asyncio.gather(
                self._send("Fetch.enable"),
                self._send("Network.enable"),
                self._send("Network.setBypassServiceWorker", bypass=True),
                self._send("Runtime.runIfWaitingForDebugger"),
            )
            return {origin: await self._run_at(origin, script) for origin, script in scripts.items()}
        finally:
            spawn(self._process.send(None, "Target.closeTarget", {"targetId": made["targetId"]}))

    async def _run_at(self, origin: str, script: str) -> Any:
        await self._send("Page.navigate", url=f"{origin}/")
        checked = f"if (origin !== {json.dumps(origin)}) throw new Error('The page is of another origin'); {script}"
        return result_of(await self._send("Runtime.evaluate", expression=checked)).get("value")

    async def _send(self, method: str, **params: Any) -> Json:
        return await self._process.send(self._session, method, params)

    async def _command(self, method: str, **params: Any) -> Json:
        return await self._process.send(None, method, params | {"browserContextId": self._context_id})


def _bound(cookie: Cookie, url: Url) -> Json:
    """For this host and port alone, even if the site gave it to a whole domain."""
    fields: Json = {key: value for key, value in msgspec.to_builtins(cookie).items() if value is not None}
    del fields["domain"]
    if cookie.expires <= 0:
        del fields["expires"]
    return fields | {"url": f"{url.origin}/", "sourcePort": url.port}
