"""What a model is shown as a picture: an image, checked and scaled, or pages of a PDF. Both are made in a worker."""

from webken.context import Context
from webken.model.document import Document, Reading
from webken.model.errors import Error
from webken.model.page_ranges import page_of_fragment
from webken.model.receipts import ImageReceipt, PagePicturesReceipt
from webken.model.result import Image
from webken.reading.options import ReadOptions
from webken.workers.pool import run_in_worker


async def read_image(data: bytes, *, url: str, content_type: str | None, private: bool) -> Reading:
    images, receipt = await run_in_worker(_fit, data)
    document = Document(markdown="", kind="image", url=url, receipt=receipt)
    return Reading(
        document=document, url=url, private=private, content_type=content_type, size=len(data), body=data, images=images
    )


async def read_page_pictures(
    context: Context, data: bytes, *, url: str, private: bool, options: ReadOptions
) -> Reading:
    pages = options.pages or page_of_fragment(options.section)
    if options.section and not pages:
        raise Error("bad_arguments", "Pictures are of whole pages, not of a section.", "Give `pages` instead.")
    images, receipt = await run_in_worker(_render, data, context.caller.password, pages)
    document = Document(markdown="", kind="pdf", url=url, receipt=receipt)
    private = private or context.caller.password is not None
    return Reading(
        document=document, url=url, private=private, content_type="application/pdf", size=len(data), images=images
    )


# These import their libraries themselves, so that only the worker loads them.
def _fit(data: bytes) -> tuple[list[Image], ImageReceipt]:
    from webken.extract.images import fit_image

    return fit_image(data)


def _render(data: bytes, password: str | None, pages: str | None) -> tuple[list[Image], PagePicturesReceipt]:
    from webken.extract.pdf.pictures import pictures_for_model

    return pictures_for_model(data, password, pages)
