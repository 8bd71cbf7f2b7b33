"""What pi and the command line ask of their server: a whole Reading, which they then show as if it were their own."""

from webken.context import Context
from webken.model.document import Reading
from webken.model.result import Reply
from webken.reading.options import ReadOptions
from webken.reading.reader import read
from webken.tools.declaration import Args, Timeout, Tool


class ReadArgs(Args):
    url: str
    raw: bool = False
    abs_links: bool = True
    fresh: bool = False
    pages: str | None = None
    section: str | None = None
    html: bool = False
    as_pictures: bool = False
    timeout: Timeout | None = None


async def run(args: ReadArgs, context: Context) -> Reading:
    options = ReadOptions(args.raw, args.abs_links, args.fresh, "direct", args.pages, False, args.section, args.html)
    return await read(context, args.url, options._replace(as_pictures=args.as_pictures))


READ = Tool(
    "read", "Read a URL for another webken.", ReadArgs, Reading, lambda: (run, lambda reading, _: Reply([], reading))
)
