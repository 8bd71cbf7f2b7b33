"""Masking the user's keys and secrets in a whole Document, so that no window or passage can show a part of one."""

import asyncio

from msgspec import structs

from webken.context import Context
from webken.model.document import Document
from webken.model.receipts import HtmlReceipt
from webken.policy.redact import without_keys


async def with_keys_masked(document: Document, context: Context) -> Document:
    keys = context.secrets

    def masked() -> Document:
        markdown, left_out = without_keys(document.markdown, keys), without_keys(document.left_out, keys)
        receipt = document.receipt
        if isinstance(receipt, HtmlReceipt):
            headings = [without_keys(heading, keys) for heading in receipt.left_out_headings]
            next_page = receipt.next_page and without_keys(receipt.next_page, keys)
            receipt = structs.replace(receipt, left_out_headings=headings, next_page=next_page)
        return structs.replace(document, markdown=markdown, left_out=left_out, receipt=receipt)

    return await asyncio.to_thread(masked) if keys else document
