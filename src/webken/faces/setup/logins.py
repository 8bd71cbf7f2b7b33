"""Turning what a browser or a storage-state file holds into a login for the origins that the user confirms."""

import time
from pathlib import Path

import msgspec

from webken.extract.decoding import decode
from webken.model.errors import Error
from webken.model.logins import Cookie, Login, SiteData
from webken.policy.credentials import cookies_of_host
from webken.policy.urls import Url, try_url
from webken.store.logins import LOGIN_SECONDS


class _Item(msgspec.Struct):
    name: str
    value: str


class _Origin(msgspec.Struct, rename="camel"):
    origin: str
    local_storage: list[_Item] = []


class _StorageState(msgspec.Struct):
    cookies: list[Cookie]
    origins: list[_Origin] = []


def read_storage_state(path: Path) -> SiteData:
    try:
        state = msgspec.json.decode(decode(path.read_bytes()), type=_StorageState)
    except OSError as error:
        raise Error("file_not_found", f"{path} cannot be read: {error.strerror}.", "Check the path.") from None
    except msgspec.DecodeError as error:
        remedy = "Make one with Playwright's `storageState()`: an object with `cookies` and `origins`."
        raise Error("bad_file", f"{path} is not a storage-state file: {error}.", remedy) from None
    storage = {
        url.origin: {item.name: item.value for item in each.local_storage}
        for each in state.origins
        if (url := try_url(each.origin))
    }
    return SiteData(state.cookies, storage)


def origins_with_data(data: SiteData, typed: list[Url], now: float) -> list[str]:
    """A cookie names a host but no scheme or port, so these come from the typed URLs and the pages that were seen."""
    known = [*typed, *(url.as_https() for url in typed), *filter(None, map(try_url, data.storage))]
    covered = {id(cookie) for url in known for cookie in cookies_of_host(data.cookies, url, now)}
    hosts = (cookie.domain.removeprefix(".") for cookie in data.cookies if id(cookie) not in covered)
    known += filter(None, (try_url(f"https://{host}") for host in hosts))
    has_data = (url for url in known if data.storage.get(url.origin) or cookies_of_host(data.cookies, url, now))
    return list(dict.fromkeys(url.origin for url in has_data))


def login_for(name: str, project: str, origins: list[Url], data: SiteData, now: float) -> Login:
    cookies = {id(cookie): cookie for url in origins for cookie in cookies_of_host(data.cookies, url, now)}
    return Login(
        name=name,
        project=project,
        origins=[url.origin for url in origins],
        expires=now + LOGIN_SECONDS,
        cookies=list(cookies.values()),
        storage={url.origin: data.storage[url.origin] for url in origins if data.storage.get(url.origin)},
    )


def describe_login(login: Login, project: str) -> str:
    end = time.strftime("%Y-%m-%d", time.localtime(login.expires))
    words = [login.name, " ".join(login.origins), f"until {end}" if login.expires > time.time() else f"expired {end}"]
    if login.project != project:
        words.append(f"in {login.project}")
    return "  ".join(words)
