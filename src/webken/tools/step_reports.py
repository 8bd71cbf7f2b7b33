"""What the browser's steps did, as text within the budget and as data."""

from typing import NamedTuple

import msgspec

from webken.browsing.actions import ACTIONS
from webken.browsing.running_step import Run
from webken.browsing.secrets import Secrets
from webken.browsing.steps import StepRecord
from webken.context import Context
from webken.model.document import Document
from webken.model.result import Budget, Part
from webken.model.text import Call, Quote, printable, shorten
from webken.passages.layout import Layout
from webken.passages.windows import window
from webken.policy.redact import redact_url
from webken.tools.browser import BrowserArgs

_CONTINUATION = "Characters 9,999,999-9,999,999 of 9,999,999. More: "
_PLACEHOLDER_ID = "x" * 12


class Section(NamedTuple):
    """One step's part of the reply."""

    run: Run
    heading: str
    body: str
    """What may be cut."""

    def parts(self, body: str, after: str = "") -> list[Part]:
        run = self.run
        title = [f"Title: {shorten(run.title, 200)}"] * bool(run.title)
        news = [shorten(line, 300) for line in run.news]
        quoted = "\n".join([*title, *[body.removesuffix("\n")] * bool(body), *[""] * bool(body and news), *news])
        parts: list[Part] = [self.heading]
        if run.error:
            parts += [run.error.quote or ""]
        return [*parts, Quote(redact_url(run.url or "the browser"), quoted) if quoted else "", after]


def mask(run: Run, secrets: Secrets) -> None:
    """Take passwords and cookie values out of all that a step will show."""
    is_page = ACTIONS[run.step.action].view != "none"
    run.text, run.title = secrets.mask(run.text, is_page=is_page), secrets.mask(run.title, is_page=True)
    run.news, run.value = [secrets.mask(line) for line in run.news], secrets.mask_data(run.value)
    run.url = run.url and secrets.mask(run.url, is_page=True)
    if error := run.error:
        error.message = secrets.mask(error.message, is_page=True)
        if error.quote:
            source = secrets.mask(redact_url(error.quote.source), is_page=True)
            error.quote = Quote(source, secrets.mask(error.quote.text, is_page=is_page))


def record_of(run: Run) -> StepRecord:
    return StepRecord(
        action=run.step.action,
        ok=run.error is None,
        summary=" ".join(run.said).removesuffix("Changes:").strip(),
        text=run.text,
        news=run.news,
        url=run.url,
        value=run.value,
        files=[] if (not run.context.caller.may_use.files) else [str(path) for path in [*run.files, *run.downloads]],
        error=run.error.as_data() if run.error else None,
    )


def report(runs: list[Run], args: BrowserArgs, context: Context) -> list[Part]:
    """Short outputs are given whole, and the long ones share what room is left."""
    sections = _sections(runs, len(args.steps), context)
    room = context.budget.less(*(part for section in sections for part in section.parts("\n" * bool(section.body) * 2)))
    shown: dict[int, list[Part]] = {}
    by_length = sorted(enumerate(sections), key=lambda pair: len(pair[1].body))
    for done, (index, section) in enumerate(by_length):
        body, after = _fit(section, room.share(len(sections) - done), args, context)
        shown[index] = section.parts(body, after)
        room = room.less(body, after) if body else room
    return [part for index in sorted(shown) for part in shown[index]]


def _sections(runs: list[Run], total: int, context: Context) -> list[Section]:
    """Steps with nothing to say are counted in the next heading."""
    sections, first = [], 1
    for number, run in enumerate(runs, 1):
        said = [
            f"Downloaded {path.name if (not context.caller.may_use.files) else path}" for path in run.downloads
        ] + run.said
        is_last_success = number == len(runs) or runs[number].error is not None
        if run.error:
            skipped = f" {_steps(number + 1, total)} did not run." * (number < total)
            lead = f"Step {number} ({run.step.action}) failed.{skipped}"
            said += [run.error.message, run.error.remedy]
        elif not (said or run.text or run.news or is_last_success):
            continue
        elif total > 1:
            lead = f"{_steps(first, number)}{f' ({run.step.action})' * (first == number)} ran."
        else:
            lead = "" if run.text or said else "Done."
        offset = (run.step.offset or 0) if run.resume is run.step else 0
        if offset >= len(run.text) and offset:
            said.append(f"The offset is past the end, at {len(run.text):,}.")
        sections.append(Section(run, " ".join(filter(None, [lead, *said])), run.text[offset:]))
        first = number + 1
    return sections


def _steps(first: int, last: int) -> str:
    return f"Step {first}" if first == last else f"Steps {first}-{last}"


def _fit(section: Section, room: Budget, args: BrowserArgs, context: Context) -> tuple[str, str]:
    """As much of the body as there is room for, and the line that says how to get the rest."""
    run, total = section.run, len(section.run.text)
    start = total - len(section.body)
    if room.holds(section.body) and not (start and section.body):
        return section.body, ""
    spell = context.caller.spell
    room = room.less(_CONTINUATION + spell(_continuing(run, args, total, _PLACEHOLDER_ID)))
    shown = window(Layout(run.text, [], []), start, total, room)
    extent = f"Characters {start:,}-{shown.end:,} of {total:,}."
    if shown.end == total:
        return shown.text, extent
    result_id = "" if run.resume else _keep(run, context)
    return shown.text, f"{extent} More: {spell(_continuing(run, args, shown.end, result_id))}"


def _continuing(run: Run, args: BrowserArgs, offset: int, result_id: str) -> Call:
    if not run.resume:
        return Call("web_recall", {"id": result_id, "offset": offset})
    step = msgspec.to_builtins(run.resume) | {"offset": offset}
    return Call("web_browser", {"steps": [step]} | ({"profile": args.profile} if args.profile else {}))


def _keep(run: Run, context: Context) -> str:
    """Running the step again would not give this text again."""
    # Imported here: most sessions never need the store.
    from webken.tools.remembering import Item, remember

    document = Document(markdown=printable(run.text), kind="text", url=run.url and redact_url(run.url))
    again = Call("web_browser", {"steps": [{"action": "get_accessibility_snapshot"}]})
    return remember(context, [Item(run.step.action, document, private=True)], again=again)
