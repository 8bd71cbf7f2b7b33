"""The variables that webken reads, for the MCP clients that would not pass them on."""

import os

from webken.store.settings import ORIGIN_KEYS, SECRET_KEYS, VARIABLES

_PROXIES = [form for name in ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY") for form in (name, name.lower())]
# Where the user's files, certificates, browser, logins and packages are.
_SURROUNDINGS = [
    "WEBKEN_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "SSL_CERT_FILE",
    "SSL_CERT_DIR", "PLAYWRIGHT_BROWSERS_PATH", "GH_CONFIG_DIR", "DBUS_SESSION_BUS_ADDRESS", "VIRTUAL_ENV",
    "CONDA_PREFIX", "PIP_INDEX_URL", "PIP_CONFIG_FILE", "NPM_CONFIG_REGISTRY", "npm_config_registry", "HF_HOME",
    "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT",
]  # fmt: skip
_GUARDING_KEYS = ("mode", "preapproved", "search", "server_url", "searxng_url", *ORIGIN_KEYS, *SECRET_KEYS)


def all_variables() -> list[str]:
    return [*(name for names in VARIABLES.values() for name in names), *_PROXIES, *_SURROUNDINGS]


def guarding_variables() -> list[str]:
    """Those that may hold a secret, and those without which a call would go where the user does not want it."""
    return [*(name for key in _GUARDING_KEYS for name in VARIABLES[key]), *_PROXIES, "WEBKEN_HOME"]


def unset_empty_variables() -> None:
    """Gemini CLI passes an unset variable as an empty one, and an empty `https_proxy` would cancel `HTTPS_PROXY`."""
    for name in guarding_variables():
        if os.environ.get(name) == "":
            del os.environ[name]
