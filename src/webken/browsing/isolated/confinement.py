"""Stops a request that would carry a saved login or a named secret to an origin that it was not saved for."""

import re
import time

from webken.browsing.isolated.requests import Request
from webken.model.logins import Login, Secret
from webken.net.refusals import because
from webken.policy.credentials import credentials_of
from webken.policy.spellings import any_spelling, as_word, is_wordlike, may_hold
from webken.policy.urls import Url
from webken.store.logins import Logins


class Confinement:
    def __init__(self) -> None:
        self.login: Login | None = None
        self.store: Logins | None = None
        self.secrets: dict[str, Secret] = {}
        """Those that were typed, by value."""

    def check(self, request: Request, url: Url) -> None:
        if self.login:
            self._check_login(self.login, request, url)
        for secret in self.secrets.values():
            if url.origin not in secret.origins and _carries(request, url, secret.value):
                cause = f"it would carry the secret `{secret.name}`, which is for {', '.join(secret.origins)}"
                raise because(url, cause, "If the user means that, they can save the secret with this `--origin` too.")

    def _check_login(self, login: Login, request: Request, url: Url) -> None:
        current = self.store and self.store.find(login.name)
        if not current or current.expires <= time.time():
            raise because(url, f"the login `{login.name}` has been revoked or has expired", "Ask the user.")
        # The browser binds cookies to their origin. This is for one that a site has since given to its whole domain.
        sent = request.header("cookie")
        if sent and url.origin not in login.origins and any(value in sent for value in credentials_of(login)):
            cause = f"it would carry a cookie of the login `{login.name}`, which is not for that origin"
            raise because(url, cause, "If the user means that, they can save the login with this `--origin` too.")


def _carries(request: Request, url: Url, value: str) -> bool:
    parts = [url.query, url.fragment, request.body.decode(errors="replace")]
    if is_wordlike(value):
        pattern = as_word(value)
    else:
        # Paths and headers hold ordinary words of their own.
        pattern = any_spelling(value)
        parts += [url.path, *(text for _, text in request.headers)]
    return any(may_hold(part, value) and re.search(pattern, part) for part in parts)
