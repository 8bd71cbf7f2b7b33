"""Reading a scanned page with the system's tesseract. This runs in a worker, whose end is tesseract's too."""

import os
import re
import subprocess
import sys

from webken.model.errors import Error
from webken.workers.worker import end_with_parent

_FIND_LAYOUT_AND_ORIENTATION = "1"


def recognise(data: bytes, password: str | None, number: int, *, tesseract: str, language: str) -> str:
    from webken.extract.pdf.pictures import picture_for_ocr

    done = subprocess.run(
        [tesseract, "stdin", "stdout", "-l", language, "--psm", _FIND_LAYOUT_AND_ORIENTATION, "--dpi", "300"],
        input=picture_for_ocr(data, password, number),
        # Its threads cost more than they gain, and pages are read side by side anyway.
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        preexec_fn=end_with_parent if sys.platform == "linux" else None,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        remedy = "Check that `tesseract --list-langs` lists the languages of the ocr_language setting."
        raise Error("ocr_failed", f"tesseract failed with exit status {done.returncode}.", remedy)
    return re.sub(r"\s*\n\s*\n", "\n\n", done.stdout.decode(errors="replace").replace("\r", "")).strip()
