"""Every setting: a key of the settings file, and a `WEBKEN_*` variable that wins over it."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from webken import __version__
from webken.model.caller import Mode
from webken.store import paths

Origins = tuple[str, ...]
Provider = Literal["exa", "brave", "bx", "agy", "searxng", "tavily"]
Toolset = Literal["webken", "pi-topping-web-tools", "pi-browser", "supi-web", "web-access-kit", "pi-web-tools"]


def _about(description: str, least: float | None = None) -> Meta:
    return Meta(description=description, ge=least)


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    # Permissions
    mode: Annotated[Mode | None, _about("`public`, `ask` or `strict`. Unset: `ask` in pi, `public` elsewhere.")] = None
    allow: Annotated[Origins, _about("Origins granted for reading and for the isolated browser.")] = ()
    allow_read: Annotated[Origins, _about("Origins granted for reading only.")] = ()
    allow_browse: Annotated[Origins, _about("Origins granted for the isolated browser only.")] = ()
    allow_private: Annotated[Origins, _about("Like `allow`, for names that resolve to a private address.")] = ()
    allow_chrome_read: Annotated[Origins, _about("Origins that may be read in your signed-in Chrome.")] = ()
    allow_chrome_act: Annotated[Origins, _about("Origins that may be acted on in your signed-in Chrome.")] = ()
    deny: Annotated[Origins, _about("Hosts that are refused, whatever is granted.")] = ()
    preapproved: Annotated[bool, _about("Use the built-in list of documentation sites.")] = True
    preapproved_extra: Annotated[Origins, _about("Further origins to treat as preapproved.")] = ()

    # Network
    timeout: Annotated[float, _about("Seconds for a whole call.", 0.1)] = 30
    retries: Annotated[int, _about("Further tries after a passing failure of a page.", 0)] = 1
    user_agent: Annotated[str, _about("The User-Agent header.")] = f"webken/{__version__} (a reader for coding agents)"
    contact: Annotated[str, _about("Your email address or URL. Wikimedia asks for one, and only it gets it.")] = ""
    ca_file: Annotated[str, _about("A PEM file of certificates to trust beside the system's.")] = ""
    proxy_resolves_names: Annotated[bool, _about("Hand host names to your proxy instead of resolving them.")] = False
    vpn_addresses: Annotated[bool, _about("Treat names that resolve into 198.18.0.0/15 as public.")] = False
    max_page_bytes: Annotated[int, _about("The largest page, after decompression.", 1024)] = 10 * 2**20
    max_document_bytes: Annotated[int, _about("The largest PDF, Office or other binary file.", 1024)] = 25 * 2**20

    # Reading
    cache_seconds: Annotated[float, _about("How long a page is used before it is revalidated.", 0)] = 900
    cache_mb: Annotated[int, _about("The size of each cache on disk: pages, recall and docs.", 1)] = 256
    ocr: Annotated[bool, _about("Read scanned pages with tesseract when it is installed.")] = True
    ocr_language: Annotated[str, _about("tesseract's languages, such as `eng+deu`.")] = "eng"
    firecrawl: Annotated[bool, _about("Let calls ask for Firecrawl, which then receives the URL.")] = False
    jina: Annotated[bool, _about("Let calls ask for Jina Reader, which then receives the URL.")] = False
    reader_fallback: Annotated[
        Literal["firecrawl", "jina"] | None, _about("The switched-on reader to use, unasked, for a blocked page.")
    ] = None
    github_max_repo_mb: Annotated[float, _about("Larger repositories are read through the API, not cloned.", 0)] = 350
    github_clone_timeout: Annotated[float, _about("Seconds for a clone.", 0.1)] = 60
    github_clone_folder: Annotated[str, _about("Where clones go. Unset: the session's folder.")] = ""

    # Library docs
    download_packages: Annotated[
        bool, _about("Let `web_docs` get a package that is not installed, with pip or npm.")
    ] = True

    # Ranking
    rank_by_meaning: Annotated[bool, _about("Rank passages with a local model too, which is downloaded once.")] = True
    model_folder: Annotated[str, _about("Where that model is. Unset: Hugging Face's usual cache.")] = ""

    # Search
    search_enabled: Annotated[bool, _about("Offer `web_search`.")] = True
    search: Annotated[tuple[Provider, ...], _about("Providers in order. Unset: those with a key or a command.")] = ()
    search_retries: Annotated[int, _about("Further tries after a passing failure of a provider.", 0)] = 1
    agy_model: Annotated[str, _about("The model that `agy` searches with.")] = "gemini-3.6-flash-low"
    agy_timeout: Annotated[float, _about("Seconds for a search through `agy`.", 1)] = 180

    # Browser
    browser: Annotated[str, _about("The browser's executable. Unset: the first one found.")] = ""
    browser_idle: Annotated[float, _about("Seconds without a call after which the browser closes.", 0.1)] = 600

    # Hosts
    toolset: Annotated[Toolset, _about("Present the tools of a pi extension that webken replaces.")] = "webken"
    disabled_tools: Annotated[tuple[str, ...], _about("Tools to leave out of pi and MCP, by name.")] = ()
    server_url: Annotated[str, _about("A `webken serve` to which pi and the command line send public calls.")] = ""
    server_token: Annotated[str, _about("The bearer token that `serve` demands and its clients send.")] = ""
    serve_host: Annotated[str, _about("The address that `serve` binds.")] = "127.0.0.1"
    serve_port: Annotated[int, _about("The port that `serve` binds.", 0)] = 3000
    serve_prefix: Annotated[str, _about("The path under which `serve` answers.")] = "/web-access-kit"
    serve_names: Annotated[tuple[str, ...], _about("Host names by which clients or a proxy reach `serve`.")] = ()
    serve_max_calls: Annotated[int, _about("Calls that `serve` works on at once.", 1)] = 64
    serve_browser: Annotated[bool, _about("Let clients of `serve` use the browser.")] = False
    serve_github_login: Annotated[bool, _about("Let clients of `serve` use your GitHub login.")] = False
    serve_agy_update: Annotated[bool, _about("Run `agy update` once a day while serving.")] = False

    # Keys
    exa_api_key: Annotated[str, _about("For Exa.")] = ""
    brave_api_key: Annotated[str, _about("For Brave Search.")] = ""
    tavily_api_key: Annotated[str, _about("For Tavily.")] = ""
    context7_api_key: Annotated[str, _about("For Context7; optional.")] = ""
    firecrawl_api_key: Annotated[str, _about("For Firecrawl.")] = ""
    jina_api_key: Annotated[str, _about("For Jina Reader; optional.")] = ""
    github_token: Annotated[str, _about("For GitHub. Unset: the login of `gh`, if any.")] = ""

    # Services
    exa_url: Annotated[str, _about("Exa's API.")] = "https://api.exa.ai"
    exa_mcp_url: Annotated[str, _about("Exa's keyless endpoint.")] = "https://mcp.exa.ai/mcp"
    brave_url: Annotated[str, _about("Brave's API.")] = "https://api.search.brave.com/res/v1"
    tavily_url: Annotated[str, _about("Tavily's API.")] = "https://api.tavily.com"
    searxng_url: Annotated[str, _about("Your SearXNG instance.")] = ""
    context7_url: Annotated[str, _about("Context7's API.")] = "https://context7.com/api"
    firecrawl_url: Annotated[str, _about("Firecrawl's API.")] = "https://api.firecrawl.dev"
    jina_url: Annotated[str, _about("Jina Reader.")] = "https://r.jina.ai"
    github_url: Annotated[str, _about("GitHub, or your own, which then also serves the next two.")] = (
        "https://github.com"
    )
    github_api_url: Annotated[str, _about("GitHub's API.")] = "https://api.github.com"
    github_raw_url: Annotated[str, _about("GitHub's file host.")] = "https://raw.githubusercontent.com"
    stackexchange_url: Annotated[str, _about("Stack Exchange's API.")] = "https://api.stackexchange.com/2.3"

    @property
    def cache_folder(self) -> Path:
        return paths.cache_folder()

    def github_service(self, key: Literal["github_api_url", "github_raw_url"]) -> str:
        """Unless it is set, a GitHub of the user's own serves this too: its login must not go to the public one."""
        defaults = Settings()
        if self.github_url == defaults.github_url or getattr(self, key) != getattr(defaults, key):
            return str(getattr(self, key)).rstrip("/")
        return self.github_url.rstrip("/") + ("/api/v3" if key == "github_api_url" else "/raw")

    @property
    def secrets(self) -> list[str]:
        """The values that must never appear in a result or an error."""
        return [value for key in SECRET_KEYS if (value := getattr(self, key))]

    def __repr__(self) -> str:
        return "Settings(...)"


KEYS: tuple[str, ...] = Settings.__struct_fields__
SECRET_KEYS = tuple(key for key in KEYS if key.endswith(("_api_key", "_token")))
ORIGIN_KEYS = (*(key for key in KEYS if key.startswith("allow")), "deny", "preapproved_extra")

# The services' own names for their keys, and the variables of the pi extensions that webken replaces.
_OTHER_VARIABLES = {
    **{key: (key.upper(),) for key in KEYS if key.endswith("_api_key")},
    "brave_api_key": ("BRAVE_SEARCH_API_KEY", "BRAVE_API_KEY"),
    "github_token": ("GH_TOKEN", "GITHUB_TOKEN"),
    "server_url": ("WEB_ACCESS_KIT_URL",),
    "server_token": ("WEB_ACCESS_KIT_TOKEN",),
    "agy_model": ("PI_WEB_SEARCH_MODEL",),
    "agy_timeout": ("PI_WEB_SEARCH_TIMEOUT",),
    "search_retries": ("PI_WEB_SEARCH_RETRIES",),
    "timeout": ("PI_WEB_FETCH_TIMEOUT",),
    "retries": ("PI_WEB_FETCH_RETRIES",),
    "max_page_bytes": ("PI_WEB_FETCH_MAX_BYTES",),
    "cache_seconds": ("PI_WEB_FETCH_CACHE_TTL_SECONDS",),
    "user_agent": ("PI_WEB_USER_AGENT",),
}
VARIABLES = {key: (f"WEBKEN_{key.upper()}", *_OTHER_VARIABLES.get(key, ())) for key in KEYS}
"""The variables that set each key; the first one that is set wins."""
