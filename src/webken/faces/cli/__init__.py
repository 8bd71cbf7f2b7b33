"""The command line. Data goes to stdout; notes, progress and prompts go to stderr."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["do"] and sys.platform != "win32":
        from webken.faces.shell.client import run_in_open_session

        run_in_open_session(sys.argv[2:])
    # The extractor's matrices are too small for threads, which take longer to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    from webken.faces.cli.commands import webken

    webken(prog_name="webken")
