"""What stands for a package's page on npm's web site: the readme of the package itself."""

import asyncio

from webken.context import Context
from webken.libraries.links import Linked
from webken.libraries.packages import find_package
from webken.libraries.packages.downloads import download
from webken.libraries.packages.files import Copy, Reader, list_files
from webken.model.document import Document, Method, Reading
from webken.model.errors import Error
from webken.policy.urls import Url


async def read_package_page(context: Context, url: Url, linked: Linked) -> Reading:
    """A link with no version means the latest. The installed one serves for it only if that cannot be had."""
    copy = (await asyncio.to_thread(find_package, context.cwd, linked.name, "node")).copy
    if copy and copy.package.version == linked.version:
        notice = f"The page itself was not read. This is {linked.name} {linked.version}, as installed."
    else:
        try:
            copy = await download(context, linked.name, linked.version, ["node"])
            notice = f"The page itself was not read. This is {linked.name} {copy.package.version}, downloaded with npm."
        except Error as error:
            if linked.version or not copy:
                raise
            notice = f"{error.message} This is the installed {copy.package.version}, which may not be the latest."
    document = Document(markdown=await asyncio.to_thread(_page, copy), url=url.resource, title=copy.package.name)
    return Reading(document=document, url=url.resource, method=Method.PACKAGE, notices=[notice], private=True)


def _page(copy: Copy) -> str:
    package, start = copy.package, f"{copy.roots[0].name}/readme".lower()
    about = {
        "Version": package.version,
        "About": package.summary,
        "Docs": package.docs_url,
        "Source": package.repository,
    }
    readmes = [file for file in list_files(copy) if file.is_prose and file.name.lower().startswith(start)]
    readme = Reader().text(min(readmes, key=lambda file: len(file.name))) if readmes else ""
    facts = "\n".join(f"- {label}: {' '.join(text.split())}" for label, text in about.items() if text)
    return f"{facts}\n\n{readme}"
