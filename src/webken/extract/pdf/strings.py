"""Reading the strings that PDFium hands out."""

import ctypes
from collections.abc import Callable

from webken.model.text import printable


def read_string(getter: Callable[..., int], *arguments: object) -> str:
    """On one line. pypdfium2's own wrappers raise on the broken UTF-16 that PDFs do hold."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return " ".join(printable(bytes(buffer).decode("utf-16-le", "replace").replace("\r", " ")).split())
