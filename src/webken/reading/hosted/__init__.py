"""Hosted readers, which receive the URL and so are off until the user switches them on."""

from webken.context import Context
from webken.model.document import Reading
from webken.model.errors import Error
from webken.policy.urls import Url
from webken.reading.options import ReadOptions


async def read_hosted(context: Context, url: Url, options: ReadOptions) -> Reading:
    raise Error("reader_off", f"The hosted reader {options.via} is switched off.", "Leave `via` out.")


async def fall_back(context: Context, url: Url, options: ReadOptions, failure: Error) -> Reading:
    """A hosted reader's reading, if the call or the user wants one after this failure. Otherwise it is raised."""
    raise failure
