"""A run of GitHub Actions, or one job of it: how each job ended, and the logs of those that failed."""

import re

from msgspec import Struct

from webken.extract.decoding import decode
from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.posts import Named, part
from webken.reading.sites.threads import Code, Thread
from webken.workers.off_loop import run_off_loop

_MOST_LOGS = 5
_LINES_BEFORE_ERROR = 60
_FAILED = ("failure", "timed_out")
_STAMPS_AND_COLOURS = re.compile(r"^\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[\d;]*[A-Za-z]", re.MULTILINE)


class _Step(Named):
    status: str | None = None
    conclusion: str | None = None


class _Job(_Step):
    id: int = 0
    workflow_name: str | None = None
    steps: tuple[_Step, ...] = ()


class _Jobs(Struct):
    jobs: list[_Job]


async def read_run(api: Api, address: Address) -> Document:
    path = f"repos/{address.repository}/actions/runs/{'/'.join(address.rest)}"
    jobs = [job for page in await api.pages(f"{path}/jobs", _Jobs) for job in page.jobs]
    if not jobs:
        # Such as a run whose workflow file is invalid, or that waits for approval.
        run = await api.get(path, _Step)
        thread = Thread(f"{address.repository}: {run.name or 'workflow run'}")
        thread.add(f"The run has no jobs: {run.conclusion or run.status}.")
        return await thread.document(address.url.resource, SiteReceipt(counts=[Count("job", 0)]))
    return await _report(api, address, jobs, [job for job in jobs if job.conclusion in _FAILED])


async def read_job(api: Api, address: Address) -> Document:
    job = await api.get(f"repos/{address.repository}/actions/jobs/{address.rest[0]}", _Job)
    return await _report(api, address, [job], [job])


async def _report(api: Api, address: Address, jobs: list[_Job], logged: list[_Job]) -> Document:
    thread = Thread(f"{address.repository}: {(jobs and jobs[0].workflow_name) or 'workflow run'}")
    thread.add("\n".join(map(_outcome, jobs)))
    receipt = SiteReceipt(counts=[Count("job", len(jobs))])
    logs: list[tuple[_Job, str]] = []
    for job in logged[:_MOST_LOGS]:
        path = f"repos/{address.repository}/actions/jobs/{job.id}/logs"
        if data := await part(receipt, f"the log of job {job.id}", api.download(path)):
            logs.append((job, await run_off_loop(len(data), _plain_log, data)))
    receipt.counts.append(Count("log", len(logs), len(logged)))
    if receipt.unread and not api.token:
        api.notices.append("logs need a login: the user can run `gh auth login`")
    # The errors come first, since a log's start is set-up and its end is clean-up.
    for job, log in logs:
        before, mark, after = log.partition("##[error]")
        if mark:
            lines = [*before.rsplit("\n", _LINES_BEFORE_ERROR)[-_LINES_BEFORE_ERROR:]]
            lines[-1] += mark + after.partition("\n")[0]
            thread.post(f"{job.name}: up to its first error", Code("\n".join(lines), "text"))
    for job, log in logs:
        thread.post(f"{job.name}: whole log", Code(log, "text"))
    return await thread.document(address.url.resource, receipt)


def _plain_log(data: bytes) -> str:
    return _STAMPS_AND_COLOURS.sub("", decode(data, "text/plain"))


def _outcome(job: _Job) -> str:
    failed = "; ".join(step.name or "" for step in job.steps if step.conclusion in _FAILED)
    line = f"- {job.name} (job {job.id}): {job.conclusion or job.status}"
    return f"{line}, at: {failed}" if failed else line
