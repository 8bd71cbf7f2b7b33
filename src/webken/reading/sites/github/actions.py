"""A run of GitHub Actions, or one job of it: how each job ended, and the logs of those that failed."""

from datetime import datetime

from msgspec import Struct

from webken.model.document import Document
from webken.model.receipts import Count, SiteReceipt
from webken.reading.sites.github.addresses import Address
from webken.reading.sites.github.api import Api
from webken.reading.sites.github.logs import Log, read_log
from webken.reading.sites.github.posts import Named, part
from webken.reading.sites.threads import Code, Thread
from webken.workers.off_loop import run_off_loop

_MOST_LOGS = 5
_FAILED = ("failure", "timed_out")


class _Step(Named):
    status: str | None = None
    conclusion: str | None = None
    number: int = 0
    started_at: datetime | None = None
    completed_at: datetime | None = None


class _Job(_Step):
    id: int = 0
    workflow_name: str | None = None
    head_branch: str | None = None
    head_sha: str | None = None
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
    thread = Thread(f"{address.repository}: {jobs[0].workflow_name or 'workflow run'}")
    if jobs[0].head_sha:
        branch = f" of `{jobs[0].head_branch}`" if jobs[0].head_branch else ""
        thread.add(f"For commit {jobs[0].head_sha[:10]}{branch}.")
    thread.add("\n".join(map(_outcome, jobs)))
    receipt = SiteReceipt(counts=[Count("job", len(jobs))])
    logs: list[tuple[_Job, Log]] = []
    for job in logged[:_MOST_LOGS]:
        path = f"repos/{address.repository}/actions/jobs/{job.id}/logs"
        if data := await part(receipt, f"the log of job {job.id}", api.download(path)):
            logs.append((job, await run_off_loop(len(data), read_log, data)))
    receipt.counts.append(Count("log", len(logs), len(logged)))
    if receipt.unread and not api.token:
        api.notices.append("logs need a login: the user can run `gh auth login`")
    # The errors come first, since a log's start is set-up and its end is clean-up.
    for job, log in logs:
        if log.up_to_error:
            thread.post(f"{job.name}: up to its first error", Code(log.up_to_error, "text"))
    for job, log in sorted(logs, key=lambda pair: not pair[1].is_short):
        thread.post(f"{job.name}: whole log", Code(log.text, "text"))
        if address.kind == "job":
            _name_steps(thread, job, log)
    return await thread.document(address.url.resource, receipt)


def _name_steps(thread: Thread, job: _Job, log: Log) -> None:
    for step in job.steps:
        if step.started_at and step.conclusion != "skipped":
            start, end = log.between(step.started_at, step.completed_at)
            if start < end:
                thread.name_in_code(f"step:{step.number}", start, end)


def _outcome(job: _Job) -> str:
    failed = "; ".join(step.name or "" for step in job.steps if step.conclusion in _FAILED)
    line = f"- {job.name} (job {job.id}): {job.conclusion or job.status}"
    return f"{line}, at: {failed}" if failed else line
