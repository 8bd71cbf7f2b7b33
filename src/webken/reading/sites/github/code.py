"""A repository, a folder or a file: from the file host, from a clone, or from the API when a clone is too much."""

import asyncio
import posixpath
import re
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import quote

from msgspec import Struct

from webken.context import Context
from webken.model.document import Document, Method, Reading
from webken.model.errors import Error
from webken.model.receipts import Count, SiteReceipt
from webken.model.text import shorten
from webken.net.http import too_large
from webken.policy.urls import Url
from webken.reading.options import Declined, ReadOptions
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api, Missing, open_api
from webken.reading.sites.github.blobs import as_document, read_file
from webken.reading.sites.github.clones import Clones, Refs, list_refs
from webken.reading.sites.github.git import Git
from webken.reading.sites.github.large_files import resolved
from webken.reading.sites.github.listings import list_files, renamed_branch
from webken.reading.sites.github.trees import Entry, Revision, files_of_tab, inside, show_tree, split_ref, tab_of

_COMMIT = re.compile(r"[\da-f]{7,64}")
_FULL_NAME = re.compile(r"[\w-]+/[\w.-]+", re.ASCII)


class _Repository(Struct):
    size: int = 0
    """In KB."""
    full_name: str = ""
    default_branch: str = "HEAD"


class _Ref(Struct):
    ref: str


class _Commit(Struct):
    sha: str


@dataclass
class _Source:
    revision: Revision
    entries: list[Entry]
    content: Callable[[str], Awaitable[bytes]]
    method: Method
    notices: list[str]
    provenance: dict[str, str]


async def read(context: Context, address: Address, options: ReadOptions) -> Reading:
    if (
        address.kind == "blob"
        and not options.force_clone
        and (data := await _public_file(context, address)) is not None
    ):
        data = await resolved(context, data, address)
        return await read_file(context, data, address.url.resource, options, Method.GITHUB_FILE, private=False)
    api = await open_api(context)
    async with context.shared(Clones).turns[address.repository]:
        source = await _open(context, api, address, options)
    reading = await _show(context, address, source, options)
    reading.provenance = {"repository": address.repository, **source.provenance}
    reading.notices = [*source.notices, *api.notices]
    return reading


async def _public_file(context: Context, address: Address) -> bytes | None:
    """The file host works out by itself where the ref ends and the path begins."""
    settings = context.settings
    url = f"{settings.github_service('github_raw_url')}/{address.repository}/{quote('/'.join(address.rest))}"
    try:
        response = await context.http.service("GET", url)
    except Error as error:
        if error.code == "too_large":
            raise
        return None
    return response.body if response.status == 200 else None


async def _open(context: Context, api: Api, address: Address, options: ReadOptions) -> _Source:
    clones, key = context.shared(Clones), address.repository
    if not (context.caller.may_use.files and shutil.which("git")):
        cause = "git is not installed" if context.caller.may_use.files else "this server makes no clones"
        return await _from_api(api, address, await api.get(f"repos/{key}", _Repository), f"not cloned: {cause}")
    unchecked = []
    if key not in clones.names:
        try:
            facts = await api.get(f"repos/{key}", _Repository)
        except (Declined, Missing) as cause:
            # With the API at its limit, or a login that only git has, the clone's own time limit must do.
            facts = _Repository()
            if isinstance(cause, Declined):
                unchecked.append(f"size not checked, since {cause}")
        megabytes, limit = facts.size / 1024, context.settings.github_max_repo_mb
        question = f"Clone {key}, which is {megabytes:,.0f} MB?"
        if megabytes > limit and not (options.force_clone and await context.gate.confirm(question, yes="Clone")):
            hint = "the user did not approve a clone" if options.force_clone else "`force_clone` asks the user"
            return await _from_api(api, address, facts, f"not cloned: {megabytes:,.0f} MB is over {limit:g}; {hint}")
        clones.names[key] = facts.full_name if _FULL_NAME.fullmatch(facts.full_name) else key
    name = clones.names[key]
    git = Git(context, name, api.token)
    if options.fresh or key not in clones.refs:
        clones.refs[key] = await list_refs(context, git)
    revision = await _revision(api, name, address, clones.refs[key])
    clone = clones.existing(revision.commit) or await clones.make(context, git, name, revision)
    provenance = {"clone": str(clone.folder), "commit": revision.commit}
    return _Source(
        revision,
        clone.entries,
        clone.content,
        Method.GITHUB_CLONE,
        [f"cloned at {clone.folder}", *unchecked],
        provenance,
    )


async def _revision(api: Api, name: str, address: Address, refs: Refs) -> Revision:
    if not address.rest and "HEAD" not in refs.commits:
        raise Error("empty", f"{name} is an empty repository.", "There is nothing to read yet.")
    if split := split_ref(address.rest or ["HEAD"], refs.commits):
        ref, path = split
        return Revision(refs.default if ref == "HEAD" else ref, refs.commits[ref], path)
    ref, path = address.rest[0], "/".join(address.rest[1:])
    if not _COMMIT.fullmatch(ref):
        if (renamed := await renamed_branch(api, name, address.rest)) and renamed[0] in refs.commits:
            return Revision(renamed[0], refs.commits[renamed[0]], renamed[1])
        raise Error("not_found", f"{name} has no branch, tag or commit {shorten(ref, 80)!r}.", "Check the URL.")
    # git fetches a commit only by its whole id.
    known = next(
        (commit for commit in (ref, *refs.commits.values()) if commit.startswith(ref) and len(commit) >= 40), ""
    )
    commit = known or (await api.get(f"repos/{name}/commits/{ref}", _Commit)).sha
    if not _COMMIT.fullmatch(commit):
        raise Declined("GitHub's API sent something unexpected")
    return Revision(ref, commit, path)


async def _from_api(api: Api, address: Address, facts: _Repository, why: str) -> _Source:
    base, rest = f"repos/{address.repository}", address.rest or (facts.default_branch,)
    refs = {facts.default_branch}
    for kind in ("heads", "tags") if rest[0] not in refs and not _COMMIT.fullmatch(rest[0]) else ():
        matching = await api.get(f"{base}/git/matching-refs/{kind}/{quote(rest[0])}", list[_Ref])
        refs |= {each.ref.removeprefix(f"refs/{kind}/") for each in matching}
    split = split_ref(rest, refs)
    if not (split or rest[0] == "HEAD" or _COMMIT.fullmatch(rest[0])):
        split = await renamed_branch(api, address.repository, rest)
    ref, path = split or (rest[0], "/".join(rest[1:]))

    async def content(file: str) -> bytes:
        where = f"{base}/contents/{quote(file)}?ref={quote(ref, safe='')}"
        return (await api.request(where, "application/vnd.github.raw+json")).body

    # Even for /blob/, which the site takes for a folder too, and for which `content` would give a listing in JSON.
    entries = await list_files(api, address.repository, ref, path)
    return _Source(Revision(ref, ref, path), entries, content, Method.GITHUB_API, [why], {})


async def _show(context: Context, address: Address, source: _Source, options: ReadOptions) -> Reading:
    url, path = address.url.resource, source.revision.path
    limit = context.settings.max_document_bytes
    # Private, since it may have taken a login, and since it names a folder that ends with the session.
    if file := next((entry for entry in source.entries if entry.path == path and entry.size is not None), None):
        if (file.size or 0) > limit:
            raise too_large(address.url.shown, limit)
        data = await resolved(context, await source.content(path), address, source.revision)
        if file.is_link and source.method is not Method.GITHUB_API:
            source.notices.append("it is a symbolic link, and this is the path that it leads to")
        return await read_file(context, data, url, options, source.method, private=True)
    entries = await asyncio.to_thread(inside, source.entries, path)
    if not entries:
        message = f"{address.repository} has no file or folder {shorten(path, 200)!r} at that revision."
        raise Error("not_found", message, "Read the repository's own URL to see its files.")
    folder = f"{address.repository}/{path}".rstrip("/")
    title = f"{folder} at {source.revision.name}"
    markdown = f"# {title}\n\n{await asyncio.to_thread(show_tree, entries)}"
    tab = tab_of(address.url.query)
    shown = await asyncio.to_thread(files_of_tab, source.entries, path, tab)
    if not shown and tab != "readme":
        source.notices.append("the file of the link's tab was not found in it")
    for entry in shown:
        target = await _through_link(source, entry)
        text = (await as_document(await source.content(target.path), target.path)).markdown
        markdown += f"\n## {target.path.removeprefix(f'{path}/')}\n\n{text}"
    is_listed_whole = not any(entry.path.endswith("/") for entry in entries)
    receipt = SiteReceipt(counts=[Count("file", len(entries))] if is_listed_whole else [])
    document = Document(markdown=markdown, url=url, title=title, receipt=receipt)
    return Reading(document=document, url=url, method=source.method, private=True)


async def _through_link(source: _Source, entry: Entry) -> Entry:
    """Only to a file of the same revision. The API follows such a link by itself."""
    if not entry.is_link or source.method is Method.GITHUB_API:
        return entry
    target = posixpath.join(posixpath.dirname(entry.path), (await source.content(entry.path)).decode(errors="replace"))
    files = (each for each in source.entries if each.size is not None)
    return next((each for each in files if each.path == posixpath.normpath(target)), entry)


async def read_private_raw(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    """For an address on the file host that was not found without a login."""
    if not (token := (await open_api(context)).token):
        return None
    settings, headers = context.settings, {"Authorization": f"Bearer {token}"}
    where = settings.github_service("github_raw_url") + url.path
    response = await context.http.service("GET", where, headers=headers, limit=settings.max_document_bytes)
    if response.status != 200:
        return None
    owner, name, *rest = url.path.strip("/").split("/")
    address = Address(url, "blob", f"{owner}/{name}", tuple(rest))
    data = await resolved(context, response.body, address)
    return await read_file(context, data, url.resource, options, Method.GITHUB_FILE, private=True)
