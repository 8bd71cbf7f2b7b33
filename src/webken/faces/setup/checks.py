"""What `webken doctor` tries. Each check takes the real path, and says what it found or raises the fix."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from webken.browsing.chrome import installing
from webken.browsing.chrome.diagnosis import check_links
from webken.browsing.isolated.discovery import find_browser
from webken.extract import convert
from webken.faces.offering import check_disabled_tools
from webken.libraries.context7 import find_libraries
from webken.model.errors import Error
from webken.net.tls import trusting
from webken.passages.hits import ModelTrouble
from webken.policy.urls import parse_url
from webken.present.ranking_model import CAUSES
from webken.reading.direct import read_page
from webken.reading.options import Declined, ReadOptions
from webken.reading.sites.github.api import open_api
from webken.retrieval.model import model_folder
from webken.searching.fallback import try_provider
from webken.searching.provider import Provider
from webken.searching.providers import providers_in_use
from webken.session import Session
from webken.store import paths
from webken.store.grants import SavedGrants
from webken.store.model_files import MODEL, ModelFiles, find_model
from webken.store.settings_file import load_settings, mistyped_variables, settings_path
from webken.workers.commands import run_command
from webken.workers.embedding import embed
from webken.workers.pool import run_in_model_worker, run_in_worker

Check = Callable[[Session], Awaitable[str]]
_PUBLIC_PAGE = parse_url("https://example.com/")
_SAMPLE = "<title>Sample</title><nav><a href=/>Home</a></nav><main><h1>Sample</h1><p>It works.</p></main>"


class Absent(Error):
    """Something optional is not there, which is no fault."""


async def _settings(session: Session) -> str:
    check_disabled_tools(load_settings(session.resources.cwd))
    for variable, nearest in mistyped_variables().items():
        raise Error(
            "bad_settings", f"{variable} is not a setting.", f"Did you mean {nearest}?" if nearest else "Unset it."
        )
    return str(settings_path())


async def _stored_files(session: Session) -> str:
    grants = SavedGrants()
    count = len(grants.read())
    for path in (grants.path, settings_path()):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            raise Error("bad_mode", f"Other users can open {path}.", f"Run: chmod 600 {path}")
    cache = session.context().cache(private=False)
    cache.put("doctor", mark := os.urandom(8))
    if cache.get("doctor") != mark:
        raise Error("cannot_write", f"The cache in {paths.cache_folder()} keeps nothing.", "Check its space and owner.")
    session.resources.files.write(mark, ".bin").unlink()
    return f"{count} saved grants; cache in {paths.cache_folder()}"


async def _extraction(session: Session) -> str:
    if "It works." not in (await run_in_worker(convert, _SAMPLE, content_type="text/html")).markdown:
        raise Error("broken", "A sample page came out wrong.", "Install webken again.")
    return "a sample page converts, in a worker process"


async def _certificates(session: Session) -> str:
    ca_file = session.context().settings.ca_file
    trusting(ca_file)
    return f"the system's and {ca_file}" if ca_file else "the system's"


async def _proxy(session: Session) -> str:
    if not (proxy := await session.resources.network.reach_proxy(_PUBLIC_PAGE)):
        raise Absent("absent", "none is set")
    return f"{proxy} answers"


async def _browser(session: Session) -> str:
    page = Path(session.resources.files.write(_SAMPLE, ".html"))
    if "It works." not in (await session.browser([{"action": "navigate", "url": page}])).text:
        raise Error(
            "browser_failed", "The browser shows nothing of a sample page.", "Run: webken config set browser PATH"
        )
    return find_browser(session.context().settings.browser)


async def _chrome(session: Session) -> str:
    if os.name != "posix" or not installing.launcher().exists():
        raise Absent("absent", "not set up", "To let agents use your signed-in Chrome, run: webken chrome")
    return [line async for line in check_links(installing.browser_folders())][-1]


async def _git(session: Session) -> str:
    if not shutil.which("git"):
        raise Absent("absent", "not installed, so repositories are read through GitHub's API", "Install git.")
    done = await run_command(["git", "init", "--quiet", "--template="], cwd=session.resources.files.scratch("git"))
    if done.code:
        raise Error("command_failed", f"git fails: {done.stderr.decode(errors='replace').strip()}", "Repair git.")
    api = await open_api(session.context())
    return "works, with a GitHub login" if api.token else "works, without a GitHub login"


async def _ocr(session: Session) -> str:
    if not shutil.which("tesseract"):
        raise Absent("absent", "tesseract is not installed, so scanned pages are only named", "Install tesseract-ocr.")
    wanted = session.context().settings.ocr_language
    known = (await run_command(["tesseract", "--list-langs"])).stdout.decode(errors="replace").split()
    if missing := [language for language in wanted.split("+") if language not in known]:
        raise Error("bad_settings", f"tesseract lacks {', '.join(missing)}.", "Install it, or change `ocr_language`.")
    return f"tesseract, {wanted}"


async def _ranking_model(session: Session) -> str:
    context = session.context()
    found: ModelFiles | ModelTrouble = ModelTrouble.SWITCHED_OFF
    if context.settings.rank_by_meaning:
        found = await run_in_model_worker(find_model, model_folder(context))
    if isinstance(found, ModelTrouble):
        kind = Error if found is ModelTrouble.DAMAGED else Absent
        raise kind("model_unavailable", f"queries are ranked by words alone: {CAUSES[found]}")
    try:
        await run_in_model_worker(embed, found, ["It works."])
    except Error:
        raise Error("model_unavailable", "The model does not run.", "Install onnxruntime again.") from None
    return f"{MODEL} runs, from {found.tokenizer.parent}"


async def _provider(provider: Provider, online: bool, session: Session) -> str:
    context = session.context()
    if not provider.account(context.settings):
        raise Error("not_set_up", "It is listed in `search` but not set up.", provider.setup)
    if not online:
        return "in use; --online runs a search"
    return f"found {len((await try_provider(context, provider)).sources)} sources"


async def _web(session: Session) -> str:
    async with asyncio.timeout(session.context().settings.timeout):
        return f"read {(await read_page(session.context(), _PUBLIC_PAGE, ReadOptions(fresh=True))).url}"


async def _context7(session: Session) -> str:
    return f"found {len(await find_libraries(session.context(), 'react', None))} libraries"


async def _github(session: Session) -> str:
    try:
        await (await open_api(session.context())).request("rate_limit")
    except Declined as cause:
        raise Error("outage", f"{cause}.", "Check the network, and `github_api_url`.") from None
    return "the API answers"


def checks(session: Session, *, online: bool) -> dict[str, Check]:
    """With bad settings nothing else can run."""
    try:
        providers = providers_in_use(session.context().settings, forwards=True)
    except Error:
        return {"Settings": _settings}
    return {
        "Settings": _settings,
        "Stored files": _stored_files,
        "Extraction": _extraction,
        "Certificates": _certificates,
        "Proxy": _proxy,
        "Browser": _browser,
        "Chrome": _chrome,
        "git": _git,
        "OCR": _ocr,
        "Ranking model": _ranking_model,
        **{f"Search, {each.name}": partial(_provider, each, online) for each in providers},
        **({"The web": _web, "Context7": _context7, "GitHub": _github} if online else {}),
    }
