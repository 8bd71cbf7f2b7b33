"""Wikimedia throttles or refuses a User-Agent that names nobody to write to. webken has no address of its own."""

from urllib.parse import quote

from webken.model.errors import Error
from webken.policy.urls import Url
from webken.store.settings import Settings

_PROJECTS = (
    "wikipedia wikimedia wikidata wiktionary wikibooks wikisource wikiquote wikinews wikiversity wikivoyage mediawiki"
)
_SITES = tuple(f".{name}.org" for name in _PROJECTS.split())


def user_agent(settings: Settings, url: Url) -> str:
    """The user's address goes only to the sites that ask for one."""
    if settings.contact and _wants_contact(url):
        return f"{settings.user_agent} ({quote(settings.contact, safe=' @:/+;,=?&%')})"
    return settings.user_agent


def with_contact_advice(settings: Settings, url: Url, error: Error) -> Error:
    if error.status in (403, 429) and _wants_contact(url) and not settings.contact:
        error.remedy = "Wikimedia wants someone to write to. The user can run: webken config set contact EMAIL_OR_URL"
    return error


def _wants_contact(url: Url) -> bool:
    return f".{url.host}".endswith(_SITES)
