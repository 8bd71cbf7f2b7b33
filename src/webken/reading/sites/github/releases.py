"""Releases, and tags that have none."""

from urllib.parse import quote

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api, Missing
from webken.reading.sites.github.changes import read_commit
from webken.reading.sites.github.posts import Named
from webken.reading.sites.threads import Thread

_RELEASE_PAGES = 3


class _Asset(Named):
    size: int | None = None
    browser_download_url: str | None = None


class _Release(Named):
    tag_name: str = ""
    body: str | None = None
    published_at: str | None = None
    prerelease: bool | None = None
    assets: list[_Asset] | None = None

    @property
    def heading(self) -> str:
        facts = filter(None, [(self.published_at or "")[:10], "prerelease" if self.prerelease else ""])
        return ", ".join([" ".join(dict.fromkeys(filter(None, [self.tag_name, self.name]))), *facts])


async def read_release(api: Api, address: Address) -> Document:
    which = f"tags/{quote('/'.join(address.rest), safe='')}" if address.rest else "latest"
    try:
        release = await api.get(f"repos/{address.repository}/releases/{which}", _Release)
    except Missing:
        if not address.rest:
            api.notices.append("no release is marked as the latest")
            return await read_releases(api, address)
        api.notices.append("the tag has no release, so this is its commit")
        return await _read_tag(api, address)
    thread = Thread(f"{address.repository} {release.heading}")
    thread.add(release.body)
    if assets := release.assets:
        lines = (f"- {each.name}, {each.size or 0:,} bytes: {each.browser_download_url}" for each in assets)
        thread.post("Assets", "\n".join(lines))
    return await thread.document(address.url.resource, SiteReceipt())


async def _read_tag(api: Api, address: Address) -> Document:
    try:
        return await read_commit(api, address._replace(rest=("tags", *address.rest)))
    except Missing as missing:
        if missing.status != 404:
            raise
        what = f"release or tag {'/'.join(address.rest)} in {address.repository}"
        raise Missing.at(what, has_token=bool(api.token)) from None


async def read_releases(api: Api, address: Address) -> Document:
    releases = await api.every(f"repos/{address.repository}/releases", list[_Release], _RELEASE_PAGES)
    thread = Thread(f"Releases of {address.repository}")
    for release in releases:
        thread.post(release.heading, release.body, anchor=release.tag_name)
    receipt = SiteReceipt(counts=[Count("release", len(releases))], left_out=["assets"])
    if len(releases) == 100 * _RELEASE_PAGES:
        receipt.left_out.append("any older releases")
    return await thread.document(address.url.resource, receipt)
