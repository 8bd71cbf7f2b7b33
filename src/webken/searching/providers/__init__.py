"""The providers, and which of them a user's searches go to."""

from webken.searching.provider import Provider
from webken.searching.providers import agy, brave, bx, exa, exa_keyless, searxng, server, tavily
from webken.store.settings import Settings

# In order of preference: the user's own server first, and the slow one last.
PROVIDERS = {
    "searxng": searxng.PROVIDER,
    "exa": exa.PROVIDER,
    "brave": brave.PROVIDER,
    "tavily": tavily.PROVIDER,
    "bx": bx.PROVIDER,
    "agy": agy.PROVIDER,
}
KEYLESS = {"tavily": tavily.KEYLESS, "exa": exa_keyless.PROVIDER}


def providers_in_use(settings: Settings, *, forwards: bool = False) -> list[Provider]:
    """Those listed, else those that are set up, else the keyless ones. A query never goes to any other."""
    if forwards and settings.server_url:
        return [server.PROVIDER]
    if settings.search:
        return [_listed(name, settings) for name in dict.fromkeys(settings.search)]
    return [each for each in PROVIDERS.values() if each.account(settings)] or list(KEYLESS.values())


def _listed(name: str, settings: Settings) -> Provider:
    provider = PROVIDERS[name]
    return provider if provider.account(settings) else KEYLESS.get(name, provider)


def has_own_service(settings: Settings) -> bool:
    """Whether results may come from a service that the user named, and not only from public ones."""
    usual, keys = Settings(), ("exa_url", "exa_mcp_url", "brave_url", "tavily_url", "searxng_url", "server_url")
    return any(getattr(settings, key) != getattr(usual, key) for key in keys)
