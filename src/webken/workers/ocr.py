"""Reading a picture of a page with the system's tesseract."""

import os
import re

from webken.model.errors import Error
from webken.workers.commands import run_command

_FIND_LAYOUT_AND_ORIENTATION = "1"


async def recognise(tesseract: str, image: bytes, language: str) -> str:
    argv = [tesseract, "stdin", "stdout", "-l", language, "--psm", _FIND_LAYOUT_AND_ORIENTATION, "--dpi", "300"]
    # Its threads cost more than they gain, and pages are read side by side anyway.
    done = await run_command(argv, env={**os.environ, "OMP_THREAD_LIMIT": "1"}, stdin=image)
    if done.code:
        remedy = "Check that `tesseract --list-langs` lists the languages of the ocr_language setting."
        raise Error("ocr_failed", f"tesseract failed with exit status {done.code}.", remedy)
    return re.sub(r"\s*\n\s*\n", "\n\n", done.stdout.decode(errors="replace").replace("\r", "")).strip()
