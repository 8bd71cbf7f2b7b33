"""Running a provider's own command."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from webken.extract.decoding import decode
from webken.store.settings import SECRET_KEYS, VARIABLES
from webken.workers.commands import run_command


class Output(NamedTuple):
    code: int
    stdout: str
    stderr: str


def installed(name: str) -> str | None:
    path = shutil.which(name)
    return path and str(Path(path).absolute())


async def run_isolated(name: str, *arguments: str, own_key: str | None = None) -> Output:
    """In an empty folder, and with none of our keys but the setting that is its own."""
    withheld = {variable for key in SECRET_KEYS if key != own_key for variable in VARIABLES[key]}
    environment = {variable: value for variable, value in os.environ.items() if variable not in withheld}
    with TemporaryDirectory(prefix=f"webken-{name}-", ignore_cleanup_errors=True) as folder:
        done = await run_command([installed(name) or name, *arguments], cwd=folder, env=environment | {"PWD": folder})
    return Output(done.code, decode(done.stdout, "text/plain; charset=utf-8"), decode(done.stderr))
