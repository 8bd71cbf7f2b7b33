"""Running git so that it never prompts, and takes nothing in a URL or a repository as an order."""

import base64
import os
import re
import ssl
from functools import cached_property
from pathlib import Path

from webken.context import Context
from webken.model.errors import Error
from webken.model.text import Quote, shorten
from webken.workers.commands import run_command

_LARGEST_OUTPUT = 200 * 2**20
_UNKNOWN_REPOSITORY = re.compile(r"not found|could not read Username|Authentication failed|error: 40[134]")
_CONFIG = {
    # Links become plain files, so that nothing that later searches the clone is led out of it.
    "core.symlinks": "false",
    "core.hooksPath": os.devnull,
    "core.askPass": "",
    "credential.interactive": "false",
    # A redirect would be a connection that nothing has checked.
    "http.followRedirects": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "GIT_LFS_SKIP_SMUDGE": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# Set when we are run from a git hook; they would point git at the user's own repository.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


class Git:
    def __init__(self, context: Context, repository: str, token: str) -> None:
        self.remote = f"{context.settings.github_url.rstrip('/')}/{repository}.git"
        self._context, self._repository, self._token = context, repository, token

    @cached_property
    def _environment(self) -> dict[str, str]:
        """Made on first use, since it may write a file and most calls find their clone already there."""
        config = dict(_CONFIG)
        if self._token:
            login = base64.b64encode(f"x-access-token:{self._token}".encode()).decode()
            config[f"http.{self.remote}.extraHeader"] = f"Authorization: Basic {login}"
        environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
        environment |= _ENVIRONMENT
        if ca_file := self._context.settings.ca_file:
            environment["GIT_SSL_CAINFO"] = str(self._context.files.write(_authorities(ca_file), ".pem"))
        # In the environment, where other users cannot see the token, and after the user's own entries there.
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(config.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | {"GIT_CONFIG_COUNT": str(first + len(config))}

    async def run(self, folder: Path, *arguments: str) -> bytes:
        done = await run_command(["git", *arguments], cwd=folder, env=self._environment, max_output=_LARGEST_OUTPUT)
        if done.code == 0:
            return done.stdout
        said = done.stderr.decode(errors="replace")
        quote = Quote("git", shorten(said, 400))
        if _UNKNOWN_REPOSITORY.search(said):
            message = f"GitHub has no repository {self._repository}, or it is private."
            raise Error("not_found", message, "Check the URL. If it is private, the user can run `gh auth login`.")
        remedy = 'Check the URL, or read its web page with via "direct".'
        raise Error("clone_failed", f"git could not fetch {self._repository}.", remedy, quote=quote)


def _authorities(ca_file: str) -> bytes:
    """git takes one file, and `ca_file` is meant to add to the system's."""
    names = (os.environ.get("GIT_SSL_CAINFO") or ssl.get_default_verify_paths().cafile, ca_file)
    paths = [Path(name).expanduser() for name in names if name]
    return b"\n".join(path.read_bytes() for path in paths if path.is_file())
