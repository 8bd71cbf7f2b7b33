"""web_browser's reply: what the steps did, as text within the budget and as data."""

from typing import NamedTuple

import msgspec

from webken.browsing.running_step import Change, Run
from webken.browsing.settling import Unfinished
from webken.browsing.steps import StepRecord
from webken.facts.browser import Browsed, BrowserData
from webken.model.errors import Error
from webken.model.result import Budget, Part, Reply
from webken.model.text import Call, Quote, shorten
from webken.passages.layout import Layout
from webken.passages.windows import window
from webken.policy.redact import redact_url
from webken.present.allocator import Shown, fit, share_out
from webken.present.audience import Audience

_UNFINISHED = {
    Unfinished.REQUEST: "still loading or awaiting a request",
    Unfinished.SOCKET: "still awaiting or receiving a WebSocket's answer",
    Unfinished.SPINNER: "still showing that it is busy",
    Unfinished.TIMER: "yet to run a timer that this step started",
}
_CHANGES = {
    Change.CANVAS: "Only a canvas changed: a screenshot shows it.",
    Change.LOOK: "No text or control changed; the page's looks may have.",
    Change.NOT_YET: "No change shows yet.",
    Change.NONE: "Nothing changed on the page.",
}


class _Report(NamedTuple):
    """One step's part of the reply."""

    run: Run
    heading: str
    start: int
    """Where in the run's text to begin."""
    rest: Call | None
    """Given an offset, it continues the text."""

    def parts(self, body: str = "", after: str = "") -> list[Part]:
        run, lines = self.run, []
        if run.title:
            lines.append(f"Title: {shorten(run.title, 200)}")
        if body:
            lines.append(body.removesuffix("\n"))
        if body and run.news:
            lines.append("")
        lines += [shorten(line, 300) for line in run.news]
        quoted = Quote(redact_url(run.url or "the browser"), "\n".join(lines)) if lines else ""
        return [self.heading, (run.error and run.error.quote) or "", quoted, after]


def present(browsed: Browsed, audience: Audience) -> Reply[BrowserData]:
    runs = browsed.runs
    if error := runs[0].error:
        lead = f"Step 1 of {browsed.total} failed, so no other ran." if browsed.total > 1 else ""
        message = _sentences(*_said(runs[0], audience), lead, error.message)
        raise Error(error.code, message, error.remedy, error.call, error.quote, error.status)
    reports = _reports(browsed, audience)

    def lay_out(budget: Budget) -> Shown[None]:
        """Headings and news are given whole, and the texts share what room is left."""
        room = budget.less(*(part for report in reports for part in report.parts()))
        sizes = [len(report.run.text) - report.start for report in reports]
        bodies = share_out(room, sizes, lambda index, share: _body(reports[index], share, audience))
        shown = zip(reports, bodies, strict=True)
        return Shown([part for report, body in shown for part in report.parts(*body.data)], None)

    return Reply(
        parts=fit(audience.budget(), lay_out).parts,
        data=BrowserData(steps=[_record(run, audience) for run in runs], status=browsed.status),
        images=[image for run in runs for image in run.images],
        failed=runs[-1].error is not None,
    )


def _record(run: Run, audience: Audience) -> StepRecord:
    return StepRecord(
        action=run.step.action,
        ok=run.error is None,
        summary=_sentences(*_summary(run)),
        text=run.text,
        news=run.news,
        url=run.url,
        value=run.value,
        files=[str(path) for path in [*run.files, *run.downloads]] if audience.save else [],
        error=run.error.as_data() if run.error else None,
    )


def _summary(run: Run) -> list[str]:
    said = list(run.said)
    if run.unfinished:
        said.append(f"The page was {_UNFINISHED[run.unfinished]}; `wait_for` waits longer.")
    if run.hidden_chars:
        said.append(f"Left out: {run.hidden_chars:,} hidden {'character' if run.hidden_chars == 1 else 'characters'}.")
    if run.change in _CHANGES:
        said.append(_CHANGES[run.change])
    return said


def _said(run: Run, audience: Audience) -> list[str]:
    # A path ends its line, so that no word or full stop is taken for part of it.
    said = [f"Downloaded {path if audience.save else path.name}\n" for path in run.downloads] + _summary(run)
    if run.change is Change.TEXT:
        said.append("Changes:")
    return said


def _reports(browsed: Browsed, audience: Audience) -> list[_Report]:
    """Steps with nothing to say are counted in the next heading."""
    runs, total = browsed.runs, browsed.total
    reports, first = [], 1
    for number, run in enumerate(runs, 1):
        said = _said(run, audience)
        is_last_success = number == len(runs) or runs[number].error is not None
        if run.error:
            skipped = f"{_steps(number + 1, total)} did not run." if number < total else ""
            lead = _sentences(f"Step {number} ({run.step.action}) failed.", skipped)
            said += [run.error.message, run.error.remedy]
        elif not (said or run.text or run.news or is_last_success):
            continue
        elif total > 1:
            lead = _ran(first, number, run, is_last=number == total)
        else:
            lead = "" if run.text or said else "Done."
        offset = (run.step.offset or 0) if run.resume is run.step else 0
        if offset >= len(run.text) and offset:
            said.append(f"The offset is past the end, at {len(run.text):,}.")
        rest = None
        if run.resume:
            rest = Call("web_browser", {"steps": [msgspec.to_builtins(run.resume)], "profile": browsed.profile})
        elif result_id := browsed.kept.get(number - 1):
            rest = Call("web_recall", {"id": result_id})
        reports.append(_Report(run, _sentences(lead, *said), offset, rest))
        first = number + 1
    return reports


def _ran(first: int, number: int, run: Run, *, is_last: bool) -> str:
    """A remark in the middle of a batch must say which step it is about."""
    this_step = f"Step {number} ({run.step.action}) ran."
    if first == number:
        return this_step
    if run.said and not is_last:
        return f"{_steps(first, number - 1)} ran. {this_step}"
    return f"{_steps(first, number)} ran."


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences)).replace("\n ", "\n").rstrip("\n")


def _steps(first: int, last: int) -> str:
    return f"Step {first}" if first == last else f"Steps {first}-{last}"


def _body(report: _Report, room: Budget, audience: Audience) -> Shown[tuple[str, str]]:
    """As much of the text as there is room for, and the line that says how to get the rest."""
    text, start, rest = report.run.text, report.start, report.rest
    if not rest or start >= len(text) or (not start and room.holds(text)):
        return Shown([text[start:]], (text[start:], ""))

    def lay_out(room: Budget) -> Shown[tuple[str, str]]:
        _, end, body = window(Layout(text, [], []), start, len(text), room)
        extent = f"Characters {start:,}-{end:,} of {len(text):,}."
        if end < len(text):
            extent += f" More: {audience.spell(_from_offset(rest, end))}"
        return Shown([body, extent], (body, extent))

    return fit(room, lay_out)


def _from_offset(call: Call, offset: int) -> Call:
    if steps := call.arguments.get("steps"):
        return call.changed(steps=[steps[0] | {"offset": offset}])
    return call.changed(offset=offset)
