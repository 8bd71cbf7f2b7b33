"""What a failure says when a saved login would pass it, or should have."""

from webken.context import Context
from webken.model.errors import Error
from webken.model.logins import Login
from webken.model.text import Call
from webken.policy.urls import Url
from webken.reading.obstacles import HttpAuthError
from webken.store.logins import Logins, how_to_renew

_STATUSES = (401, 403, 404)
"""Many sites answer a stranger with 404."""


def require_origin(login: Login, url: Url) -> None:
    """Reading it signed out instead would pass for what the user sees."""
    if not _is_for(login, url):
        message = f"The login `{login.name}` is for {', '.join(login.origins)}, not for {url.origin}."
        raise Error("refused", message, "Leave `login` out.")


def with_login_advice(context: Context, url: Url, error: Error) -> Error:
    is_wall = error.code == "login_required" or (error.code == "http_error" and error.status == 401)
    may_be_wall = is_wall or (error.code == "http_error" and error.status in _STATUSES)
    if isinstance(error, HttpAuthError) or not (may_be_wall and context.caller.may_use.logins):
        return error
    message, remedy, call = error.message, error.remedy, error.call
    if login := context.login:
        if is_wall:
            message += f" The site no longer accepts the login `{login.name}`."
            return Error("login_expired", message, how_to_renew(login), quote=error.quote, status=error.status)
        remedy += f"\nThe site may have ended the login `{login.name}`. {how_to_renew(login)}"
    elif saved := next((each for each in _saved(context) if _is_for(each, url)), None):
        remedy = "This project has a login for that site:"
        call = Call("web_fetch", {"url": url.href, "login": saved.name})
    elif is_wall:
        remedy = f"The user can save a sign-in for `login` by running: webken login {url.origin}\n{remedy}"
    elif error.status == 403:
        remedy += f"\nIf it needs a sign-in, the user can save one for `login` by running: webken login {url.origin}"
    return Error(error.code, message, remedy, call, error.quote, error.status)


def _is_for(login: Login, url: Url) -> bool:
    return url.origin in login.origins or url.as_https().origin in login.origins


def _saved(context: Context) -> list[Login]:
    try:
        return Logins(context.cwd).here()
    except Error:
        # Only advice is lost; a call that names a login reports the damage.
        return []
