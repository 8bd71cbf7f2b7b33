"""Reading settings from the user's file and the environment, and changing the file."""

import os
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from webken.model.errors import Error
from webken.policy.patterns import parse_pattern
from webken.store import paths, userdata
from webken.store.settings import KEYS, ORIGIN_KEYS, VARIABLES, Settings

FORMAT_VERSION = 1
_KNOWN_VARIABLES = frozenset(
    {"WEBKEN_HOME", "WEBKEN_PYTHON", *(name for names in VARIABLES.values() for name in names)}
)
_SWITCH_WORDS = {"on": True, "yes": True, "off": False, "no": False}


def settings_path() -> Path:
    return paths.config_folder() / "settings.toml"


def load_settings(cwd: Path) -> Settings:
    """The settings in force now for work in this folder. Cheap enough to call for every request."""
    path = settings_path()
    variables = tuple((name, os.environ[name]) for name in os.environ if name in _KNOWN_VARIABLES)
    return _load(path, userdata.stamp(path), cwd, variables)


@lru_cache(maxsize=8)
def _load(path: Path, stamp: userdata.Stamp, cwd: Path, variables: tuple[tuple[str, str], ...]) -> Settings:
    values = _file_values(path, _read(path), cwd) if stamp else {}
    environment = {name: value for name, value in variables if value.strip()}
    for key, names in VARIABLES.items():
        if name := next((name for name in names if name in environment), None):
            values = _overlaid(values, {key: checked(key, environment[name], f"The variable {name}")})
    return Settings(**values)


def _read(path: Path) -> str:
    from webken.extract.decoding import decode

    try:
        return decode(path.read_bytes()) if path.exists() else ""
    except OSError as error:
        raise Error("bad_settings", f"Could not read {path}: {error.strerror}.", "Fix its permissions.") from error


def _file_values(path: Path, text: str, cwd: Path) -> dict[str, Any]:
    import tomllib

    try:
        table = {_plain(key): value for key, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise Error("bad_settings", f"{path} is not valid TOML: {error}.", "Fix that line.") from None
    if (version := table.pop("version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise Error("bad_settings", f"{path} has format version {version!r}.", "Upgrade webken to read it.")
    projects = table.pop("projects", {})
    if not isinstance(projects, dict) or not all(isinstance(each, dict) for each in projects.values()):
        raise Error("bad_settings", f"`projects` in {path} is not a set of tables.", 'Write [projects."/its/path"].')

    values = _checked_table(table, path)
    folders = sorted(((Path(name).expanduser().resolve(), name) for name in projects), key=lambda pair: pair[0].parts)
    for folder, name in folders:
        overrides = _checked_table(projects[name], path)
        if cwd.is_relative_to(folder):
            values = _overlaid(values, overrides)
    return values


def _overlaid(values: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    # Lists of denials add up: writing one must never lift another.
    return values | overrides | {"deny": (*values.get("deny", ()), *overrides.get("deny", ()))}


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _checked_table(table: Mapping[str, Any], path: Path) -> dict[str, Any]:
    return {known_key(key, f" in {path}"): checked(_plain(key), table[key], f"`{key}` in {path}") for key in table}


def known_key(name: str, where: str = "") -> str:
    if (key := _plain(name)) in KEYS:
        return key
    nearest = get_close_matches(key, KEYS, n=1, cutoff=0.5)
    remedy = f"Did you mean `{nearest[0]}`?" if nearest else "`webken config` lists the settings."
    raise Error("bad_settings", f"There is no setting `{name}`{where}.", remedy)


@cache
def _types() -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(Settings)}


def checked(key: str, value: object, source: str) -> Any:
    """The value in its setting's type. A list may be comma-separated text, and a choice may be in any case."""
    annotation = _types()[key]
    kind = get_args(annotation)[0]
    if isinstance(value, str):
        value = value.strip()
        if get_origin(kind) is tuple:
            value = [item.strip() for item in value.split(",") if item.strip()]
        elif kind is not str:
            value = _SWITCH_WORDS.get(value.lower(), value.lower()) if kind is bool else value.lower()
    if key == "search" and isinstance(value, list):
        value = [str(item).lower() for item in value]
    try:
        result = msgspec.convert(value, annotation, strict=False)
        for entry in result if key in ORIGIN_KEYS else ():
            parse_pattern(entry)
        if key.endswith("_url") and result and not result.lower().startswith(("http://", "https://")):
            raise Error("bad_settings", "it is not a URL.", "Start it with http:// or https://.")
    except msgspec.ValidationError as error:
        choices = ", ".join(_choices(kind))
        remedy = f"Choose from {choices}." if choices else get_args(annotation)[1].description
        raise Error("bad_settings", f"{source} is not valid: {error}.", remedy) from None
    except Error as error:
        raise Error("bad_settings", f"{source} is not valid: {error.message}", error.remedy) from None
    return result


def _choices(kind: Any) -> list[str]:
    return [kind] if isinstance(kind, str) else [choice for part in get_args(kind) for choice in _choices(part)]


def mistyped_variables() -> dict[str, str | None]:
    """Each `WEBKEN_*` variable that sets nothing, with the nearest one that does."""
    strangers = [name for name in os.environ if name.startswith("WEBKEN_") and name not in _KNOWN_VARIABLES]
    return {name: next(iter(get_close_matches(name, _KNOWN_VARIABLES, n=1, cutoff=0.75)), None) for name in strangers}


def saved_settings() -> dict[str, Any]:
    """What the file sets for everywhere."""
    path = settings_path()
    return _file_values(path, _read(path), Path(path.anchor))


def set_setting(name: str, value: object | None, project: Path | None = None) -> None:
    """Write one setting, for everywhere or for one project. None removes it."""
    key = known_key(name)
    new = None if value is None else checked(key, value, f"The value for `{key}`")
    _edit(key, lambda _: new, project)


def add_to_list(key: str, entries: tuple[str, ...]) -> None:
    """Add to a list setting, keeping what other processes put there."""
    checked(key, entries, f"The value for `{key}`")
    _edit(key, lambda old: tuple(dict.fromkeys((*(old or ()), *entries))))


def remove_from_list(key: str, entries: tuple[str, ...], cwd: Path) -> int:
    """For everywhere, and for each project that holds this folder. Returns how many were there."""
    count = 0
    for project in (None, *_projects_setting(key, cwd)):
        present = _file_values(settings_path(), _read(settings_path()), project or Path(cwd.anchor)).get(key, ())
        if found := set(entries).intersection(present):
            count += len(found)
            _edit(key, lambda old: tuple(each for each in old or () if each not in entries), project)
    return count


def variable_of(key: str) -> str | None:
    return next((name for name in VARIABLES[key] if os.environ.get(name)), None)


def override_notice(key: str, cwd: Path, *, for_project: bool = False) -> str:
    """What to tell a user who has just changed a setting that something else decides here."""
    if variable := variable_of(key):
        return f"{variable} is set, and wins over the file."
    if not for_project and (folders := _projects_setting(key, cwd)):
        return f"{folders[-1]} has a `{key}` of its own, which wins there."
    return ""


def _projects_setting(key: str, cwd: Path) -> list[Path]:
    import tomllib

    projects = tomllib.loads(_read(settings_path())).get("projects", {})
    folders = (Path(name).expanduser().resolve() for name, table in projects.items() if key in map(_plain, table))
    return sorted(folder for folder in folders if cwd.is_relative_to(folder))


def _edit(key: str, change: Callable[[Any], Any], project: Path | None = None) -> None:
    import tomlkit

    path = settings_path()

    def changed_text() -> str:
        text = _read(path)
        # A file that cannot be read is never overwritten.
        _file_values(path, text, Path.cwd())
        document = tomlkit.parse(text or f"version = {FORMAT_VERSION}\n")
        table: Any = document
        if project:
            projects = table.setdefault("projects", tomlkit.table(is_super_table=True))
            table = projects.setdefault(str(project.resolve()), tomlkit.table())
        written = next((name for name in table if _plain(name) == key), key)
        new = change(checked(key, table.unwrap()[written], key) if written in table else None)
        if new is None:
            table.pop(written, None)
        else:
            table[written] = list(new) if isinstance(new, tuple) else new
        return tomlkit.dumps(document)

    userdata.rewrite(path, changed_text)
