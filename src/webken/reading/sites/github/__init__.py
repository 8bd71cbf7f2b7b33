"""GitHub: code from a clone, and threads from the API."""

from webken.context import Context
from webken.model.document import Method, Reading
from webken.policy.urls import Url
from webken.reading.options import ReadOptions
from webken.reading.sites.github import actions, changes, code, discussions, gists, issues, releases
from webken.reading.sites.github.addresses import parse_address
from webken.reading.sites.github.api import open_api

_THREADS = {
    "issue": issues.read_issue,
    "pull": issues.read_pull,
    "pull commits": changes.read_pull_commits,
    "discussion": discussions.read_discussion,
    "commit": changes.read_commit,
    "compare": changes.read_comparison,
    "release": releases.read_release,
    "releases": releases.read_releases,
    "run": actions.read_run,
    "job": actions.read_job,
    "gist": gists.read_gist,
}


def subject(url: Url, options: ReadOptions) -> str:
    """The same for all the URLs that give one Reading, such as a pull request's tabs."""
    address = parse_address(url)
    if not address or address.kind not in _THREADS:
        return f"{url.resource} {options._replace(fresh=False)}"
    kind = "issue" if address.kind == "pull" else address.kind
    return f"{url.origin} {address.repository.lower()} {kind} {address.rest}"


async def read(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    if not (address := parse_address(url)):
        return None
    if address.kind not in _THREADS:
        reading = await code.read(context, address, options)
        if address.is_blame:
            reading.notices = [*reading.notices, "this is the file alone, without who changed each line"]
        return reading
    api = await open_api(context)
    document = await _THREADS[address.kind](api, address)
    private = bool(api.token)
    return Reading(document=document, url=url.resource, method=Method.GITHUB_API, notices=api.notices, private=private)
