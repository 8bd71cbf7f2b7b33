"""Getting a package's archive through the user's own pip or npm, so that their registry, mirror and login apply.

Both run in an empty folder, since a repository's files must not steer them, and neither builds or runs anything.
"""

import asyncio
import ensurepip
import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from webken.context import Context
from webken.libraries.packages import project_folders
from webken.libraries.packages.project_files import read_text
from webken.model.errors import Error
from webken.model.text import Quote, shorten
from webken.policy.urls import parse_url
from webken.workers.commands import Completed, run_command

_PIP_OPTIONS = ("--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--no-input", "--retries=1", "--quiet")
_PIP_SETTINGS = {
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_REQUIRE_VIRTUALENV": "0",
    # A constraint would forbid other versions, or name a source that has to be built.
    "PIP_CONSTRAINT": os.devnull,
}
_NPM_OPTIONS = ("--ignore-scripts", "--no-update-notifier", "--fetch-retries=0", "--loglevel=error", "--dry-run=false")
_NPM_LINE = re.compile(r"^\s*((?:@[\w.-]+:)?registry|//\S+:(?:_auth\w*|username|_password))\s*=\s*(\S+)", re.MULTILINE)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


async def get_wheel(context: Context, name: str, version: str | None, folder: Path) -> Path:
    pip = await asyncio.to_thread(_pip, context.cwd)
    wanted = [f"{name}=={version}" if version else name]
    if version and re.fullmatch(r"\d+(?:\.\d+)?", version):
        wanted.append(f"{name}=={version}.*")
    for requirement in wanted:
        argv = [*pip, "download", *_PIP_OPTIONS, "--dest", str(folder), requirement]
        done = await run_command(argv, cwd=folder, env=os.environ | _PIP_SETTINGS)
        if done.code == 0 and (wheel := next(folder.glob("*.whl"), None)):
            return wheel
    raise _failure("pip", "wheel for this machine", name, version, done)


async def get_tarball(context: Context, name: str, version: str | None, folder: Path) -> Path:
    npm = await asyncio.to_thread(_program, "npm", context.cwd)
    if not npm:
        raise Error("command_not_started", "npm is not installed.", "Install Node, or give the docs site's URL.")
    # With a manifest of its own, npm looks in no folder above.
    (folder / "package.json").write_text("{}")
    (folder / ".npmrc").write_text(await _project_registry(context, name))
    argv = [npm, "pack", *_NPM_OPTIONS, "--pack-destination", str(folder), f"{name}@{version or 'latest'}"]
    done = await run_command(argv, cwd=folder, env=os.environ)
    if done.code == 0 and (tarball := next(folder.glob("*.tgz"), None)):
        return tarball
    raise _failure("npm", "tarball", name, version, done)


def _pip(cwd: Path) -> list[str]:
    """A pip of the project's environment would start that environment's hooks, which are its packages' code."""
    if found := _program("pip", cwd) or _program("pip3", cwd):
        return [found]
    if find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip"]
    if bundled := next(Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl"), None):
        return [sys.executable, "-P", str(bundled / "pip")]
    raise Error("command_not_started", "pip is not installed outside the project.", "Install pip, or the package.")


def _program(name: str, cwd: Path) -> str | None:
    """The first on the PATH that belongs to neither the project nor an environment."""
    project = list(project_folders(cwd))[-1]
    is_anywhere = project in (Path.home(), Path(project.anchor))
    for folder in map(Path, os.get_exec_path()):
        is_environment = (folder.parent / "pyvenv.cfg").exists() or "node_modules" in folder.parts
        is_active = name != "npm" and str(folder.parent) == os.environ.get("CONDA_PREFIX")
        is_projects = not folder.is_absolute() or (folder.is_relative_to(project) and not is_anywhere)
        if not (is_environment or is_active or is_projects) and (found := shutil.which(name, path=folder)):
            return found
    return None


async def _project_registry(context: Context, name: str) -> str:
    """Of the project's `.npmrc`, the registry for this package and any login that is written out.

    A variable in it could send any secret anywhere, and its registry needs the same leave as a page would.
    """
    files = [folder / ".npmrc" for folder in project_folders(context.cwd) if folder != Path.home()]
    texts = await asyncio.to_thread(lambda: [read_text(file) for file in reversed(files)])
    lines = {
        key: value.strip("\"'") for text in texts for key, value in _NPM_LINE.findall(text) if "${" not in key + value
    }
    kept = {key: value for key, value in lines.items() if key.startswith("//")}
    overridden = {
        key.lower().removeprefix("npm_config_") for key in os.environ if key.lower().startswith("npm_config_")
    }
    key = next((each for each in (f"{name.partition('/')[0]}:registry", "registry") if each in lines), None)
    if key and key not in overridden:
        await context.gate.authorize(parse_url(lines[key]), "read")
        kept[key] = lines[key]
    return "".join(f"{key}={value}\n" for key, value in kept.items())


def _failure(client: str, archive: str, name: str, version: str | None, done: Completed) -> Error:
    lines = done.stderr.decode(errors="replace").splitlines()
    telling = [line for line in lines if not line.startswith(("WARNING: Location", "npm error A complete log"))]
    said = "\n".join(shorten(_CREDENTIALS.sub("", line), 300) for line in telling[:4])
    message = f"{client} got no {archive} of {f'{name} {version}' if version else name}."
    remedy = "Check the name and the version, or give the docs site's URL as `library`."
    return Error("not_found", message, remedy, quote=Quote(client, said) if said else None)
