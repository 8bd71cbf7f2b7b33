"""web_docs: ask a library's sources in turn until one clearly answers, and rank what they gave together."""

import asyncio

from webken.context import Context
from webken.facts.docs import DocsData, LookedUp, Miss
from webken.libraries import context7
from webken.libraries.packages import InProject, find_package, project_ecosystems, python_owner
from webken.libraries.packages.queries import symbol_in
from webken.libraries.versions import covers, is_version_of
from webken.model.errors import Error
from webken.model.text import shorten
from webken.tools.docs import DocsArgs
from webken.tools.docs.answer import conclude
from webken.tools.docs.request import Request, read_request
from webken.tools.docs.sources import Sources

_LANGUAGES = ("python", "stdlib", "node", "nodejs", "node.js")


async def run(args: DocsArgs, context: Context) -> LookedUp:
    request = read_request(args)
    sources = _sources(request, args, context)
    if request.kind == "site":
        await sources.ask_site(request.library)
    elif request.kind == "id":
        await sources.ask_context7_by_id()
    else:
        await _by_name(request, args, sources)
    return await conclude(sources.found, args, context)


async def list_ranked(args: DocsArgs, context: Context) -> LookedUp:
    """For a toolset whose library search takes a `query` that only ranks the matches."""
    found = _sources(Request("name", args.library, None, None), args, context).found
    found.data.libraries = await context7.find_libraries(context, args.library, args.query)
    return await conclude(found, args, context)


def _sources(request: Request, args: DocsArgs, context: Context) -> Sources:
    found = LookedUp(DocsData(id="", via="context7"), request.library, request.query, request.version)
    return Sources(context, found, raw=args.raw)


async def _by_name(request: Request, args: DocsArgs, sources: Sources) -> None:
    context, found = sources.context, sources.found
    used = await asyncio.to_thread(_in_project, context, request) if context.caller.may_use.files else InProject()
    found.used = found.data.package = used.package
    found.is_standard = bool(used.copy and used.copy.is_standard)
    found.wanted_version = request.version or (used.package.version if used.package else None)
    if args.via == "context7" or (args.raw and args.via == "auto"):
        await sources.ask_context7()
    elif args.via == "package":
        await _ask_files(request, used, sources)
    elif args.via == "site":
        if not (used.package and used.package.docs_url):
            message = f"No package installed in this project names a docs site for {shorten(request.library, 80)}."
            raise Error("not_found", message, "Give the docs site's URL as `library`, or leave `via` out.")
        await sources.ask_site(used.package.docs_url)
    elif context.caller.may_use.files and (used.package or request.ecosystem):
        await _files_first(request, used, sources)
    else:
        await _context7_first(request, sources)


def _in_project(context: Context, request: Request) -> InProject:
    """A language's name stands for the module of its standard library that the query begins with."""
    if request.library.lower() not in _LANGUAGES:
        used = find_package(context.cwd, request.library, request.ecosystem)
        return used if used.package else _in_namespace(context, request)
    module = (request.query or "").replace(".", " ").partition(" ")[0]
    used = find_package(context.cwd, module, "node" if "node" in request.library.lower() else "python")
    return used if used.copy and used.copy.is_standard and "." in (request.query or "") else InProject()


def _in_namespace(context: Context, request: Request) -> InProject:
    """Of the packages that share a Python namespace, such as `google.cloud`, the query's symbol picks one."""
    symbol = symbol_in(request.query or "").removeprefix(f"{request.library}.")
    copy = python_owner(context.cwd, f"{request.library}.{symbol}") if symbol and request.ecosystem != "node" else None
    is_inside = copy and any(module.startswith(f"{request.library}.") for module in copy.modules)
    return InProject(copy.package, copy) if copy and is_inside else InProject()


async def _files_first(request: Request, used: InProject, sources: Sources) -> None:
    found = sources.found
    with sources.passing_over(Miss.FILES_FAILED):
        await _ask_files(request, used, sources)
    if found.files and (not found.query or found.files.is_clear):
        return
    package = found.data.package
    if found.query and package and package.docs_url:
        with sources.passing_over(Miss.SITE_FAILED):
            await sources.ask_site(package.docs_url)
    # The name of the user's own package is nobody else's business, and would find some other library.
    if not sources.site_answers and not (used.copy and used.copy.is_own):
        with sources.passing_over(Miss.CONTEXT7_FAILED):
            await sources.ask_context7()
    sources.fail_if_nothing()


async def _context7_first(request: Request, sources: Sources) -> None:
    """A name that the project does not know may be any ecosystem's, and a stranger may hold it in the project's own."""
    found = sources.found
    with sources.passing_over(Miss.CONTEXT7_FAILED):
        await sources.ask_context7()
    has_version = not request.version or covers(found.context7_version or "", request.version)
    is_answered = bool(found.data.markdown and has_version) if found.query else bool(found.data.libraries)
    if not is_answered and sources.context.caller.may_use.files and request.library.lower() not in _LANGUAGES:
        with sources.passing_over(Miss.FILES_FAILED):
            await _ask_files(request, InProject(), sources)
    sources.fail_if_nothing()


async def _ask_files(request: Request, used: InProject, sources: Sources) -> None:
    package, copy = used
    if copy and is_version_of(copy.package.version, request.version):
        await sources.ask_files(copy)
        return
    if copy and copy.is_standard:
        message = f"Only version {copy.package.version} of {copy.package.name} is on this machine."
        raise Error("unknown_version", message, "Leave `version` out, or give the docs site's URL as `library`.")
    # Imported here, so that an installed package never pays for it.
    from webken.libraries.packages.downloads import download

    known = package.ecosystem if package else request.ecosystem
    ecosystems = [known] if known else await asyncio.to_thread(project_ecosystems, sources.context.cwd)
    name = package.name if package else request.library
    version = sources.found.wanted_version
    await sources.ask_files(await download(sources.context, name, version, ecosystems or ["python", "node"]))
