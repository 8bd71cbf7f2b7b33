"""The command line. Data goes to stdout; notes, progress and prompts go to stderr."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["do"] and sys.platform != "win32":
        from webken.faces.shell.client import run_in_open_session

        run_in_open_session(sys.argv[2:])
    if sys.argv[1:2] == ["fetch"]:
        _prepare_for_a_page(sys.argv[2:])
    # The extractor's matrices are too small for threads, which take longer to start than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    from webken.faces.cli.commands import webken

    webken(prog_name="webken")


def _prepare_for_a_page(arguments: list[str]) -> None:
    """The extractor's imports are a third of a fetch. A worker does them while we do the rest, and the download."""
    from webken.faces.tuning import tune_for_one_call

    tune_for_one_call()
    if not any(map(os.path.isfile, arguments)):
        from webken.workers.pool import start_worker_ahead

        start_worker_ahead("webken.extract.html.main_content")
