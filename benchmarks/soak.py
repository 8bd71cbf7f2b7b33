"""5,000 mixed calls from eight processes on one home folder, while things are cancelled, killed, filled and damaged.

python benchmarks/soak.py [CALLS]      (as root on Linux: the home folder is a small tmpfs, so that it can be filled)
"""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from asyncio.subprocess import PIPE
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import harness

import psutil

from support.network import Internet
from support.pages import SENTENCE, article
from support.pdfs import make_pdf
from support.site import Response, Site
from support.steps import go
from webken import Error, Session
from webken.model.logins import Cookie, Login, Secret
from webken.policy.decisions import Grant
from webken.store.grants import SavedGrants
from webken.store.logins import Logins, NamedSecrets
from webken.store.settings_file import add_to_list, saved_settings
from webken.workers.pool import stop_workers

PROCESSES, CALLS, PAGES = 8, int(sys.argv[1]) // 8 if sys.argv[1:] else 625, 60
SHARES = {"page": 40, "query": 17, "meaning": 3, "pdf": 12, "recall": 8, "browser": 6, "grant": 4, "setting": 4}
SHARES |= {"login": 3, "secret": 1, "do": 2}
SHELL_SESSIONS = ("one", "two")


async def in_shell(*words: str) -> str:
    """A cancelled command is killed, as an agent's shell would kill it."""
    command = await asyncio.create_subprocess_exec(harness.WEBKEN, *words, stdout=PIPE, stderr=PIPE)
    try:
        out, _ = await command.communicate()
    finally:
        with suppress(ProcessLookupError):
            command.kill()
        await command.communicate()
    if command.returncode:
        raise Error("command_failed", "webken do failed.")
    return out.decode()


async def read_signed_in(web: Session, origin: str, name: str, kept: list[str]) -> None:
    cookie, logins = Cookie(name="who", value=f"made-up-{name}", domain="port.test"), Logins(Path.cwd())
    saved = {"origins": [origin], "expires": time.time() + 3600, "cookies": [cookie], "storage": {}}
    logins.save(Login(name=name, project=logins.project, **saved))
    kept.append(f"https://{name}.test")
    text = (await web.fetch(f"{origin}/who", login=name)).text
    assert f"Welcome {name}." in text, f"another's page: {text}"


async def one_call(web: Session, choose: random.Random, origin: str, local: str, kept: list[str], name: str) -> None:
    mark = f"Mark{choose.randrange(PAGES)}x"
    (kind,) = choose.choices(list(SHARES), list(SHARES.values()))
    if kind == "grant":
        SavedGrants().add([Grant(f"https://{name}.test", "read", False, time.time() + 3600)])
    elif kind == "setting":
        add_to_list("deny", (f"https://{name}.test",))
    elif kind == "secret":
        secrets = NamedSecrets(Path.cwd())
        secrets.save(Secret(name=name, project=secrets.project, origins=[origin], value="made-up password"))
    elif kind == "login":
        await read_signed_in(web, origin, name, kept)
    elif kind == "do":
        text = await in_shell("do", "navigate", f"{local}/{mark}", "--session", choose.choice(SHELL_SESSIONS))
        assert text.count("Mark") == text.count(mark) > 0, f"a wrong page: {text}"
    elif kind == "recall":
        assert all(mark in each.text + each.url for each in (await web.recall(query=mark)).data.passages)
    else:
        url = f"{origin}/{mark}.pdf" if kind == "pdf" else f"{origin}/{mark}"
        query = {"query": mark, "meaning": f"who steers a vessel into port at {mark}"}.get(kind)
        call = web.browser([go(url)]) if kind == "browser" else web.fetch(url, query=query)
        text = (await call).text
        assert text.count("Mark") == text.count(mark) and f"{mark} " in text, f"a wrong page: {text}"
    if kind in ("grant", "setting", "secret"):
        kept.append(f"https://{name}.test")


async def work(number: int) -> tuple[Counter[str], list[str]]:
    choose, outcomes, kept = random.Random(number), Counter(), []
    descriptors = psutil.Process().num_fds()
    with tempfile.TemporaryDirectory() as folder, Site() as local:
        internet = Internet(Path(folder))
        site = internet.host("port.test", scheme="http")
        site["/who"] = lambda request: article(text=f"Welcome {request.headers['Cookie'].partition('made-up-')[2]}.")
        for mark in (f"Mark{page}x" for page in range(PAGES)):
            site[f"/{mark}"] = local[f"/{mark}"] = article("Harbour", f"{mark} {SENTENCE * 200}")
            site[f"/{mark}.pdf"] = Response(make_pdf(f"{mark} is here"), content_type="application/pdf")
        async with Session(network=internet.network()) as web:
            for call in range(CALLS):
                patience = choose.random() / 50 if choose.random() < 0.1 else 120
                try:
                    calling = one_call(web, choose, site.origin, local.origin, kept, f"p{number}-{call}")
                    await asyncio.wait_for(calling, patience)
                    outcomes["answered"] += 1
                except (Error, TimeoutError) as error:
                    outcomes[getattr(error, "code", "cancelled")] += 1
        internet.close()
    stop_workers()
    await asyncio.sleep(1)
    outcomes["processes left"] = len(psutil.Process().children(recursive=True))
    # The `webken do` sessions are still open, and this process's own site holds the other end of their connections.
    served = [each for each in psutil.Process().net_connections() if local.origin.endswith(f":{each.laddr.port}")]
    outcomes["descriptors left"] = psutil.Process().num_fds() - descriptors - len(served)
    return outcomes, kept


def run_process(number: int) -> tuple[Counter[str], list[str]]:
    return asyncio.run(work(number))


def disturb(choose: random.Random) -> str:
    kind = choose.choice(["killed", "killed", "damaged", "filled"])
    with suppress(psutil.Error, OSError, IndexError):
        if kind == "killed":
            choose.choice(
                [each for child in psutil.Process().children() for each in child.children(recursive=True)]
            ).kill()
        elif kind == "damaged":
            with choose.choice(list(harness.HOME.glob("cache/**/*.sqlite"))).open("r+b") as file:
                file.seek(choose.randrange(file.seek(0, os.SEEK_END) + 1))
                file.write(choose.randbytes(3000))
        else:
            (harness.HOME / "ballast").write_bytes(bytes(100 * 2**20))
    time.sleep(0.4)
    (harness.HOME / "ballast").unlink(missing_ok=True)
    return kind


def main() -> None:
    choose, disturbances = random.Random(0), Counter()
    with ProcessPoolExecutor(PROCESSES) as pool:
        running = [pool.submit(run_process, number) for number in range(PROCESSES)]
        while not all(each.done() for each in running):
            disturbances[disturb(choose)] += 1
            time.sleep(0.4)
    outcomes, kept = Counter(), set()
    for own_outcomes, own_kept in (each.result() for each in running):
        outcomes.update(own_outcomes)
        kept.update(own_kept)
    stored = {grant.origin for grant in SavedGrants().read()} | set(saved_settings()["deny"])
    stored |= {f"https://{each.name}.test" for store in (Logins, NamedSecrets) for each in store(Path.cwd()).here()}
    for session in SHELL_SESSIONS:
        subprocess.run([harness.WEBKEN, "do", "close", "--session", session], capture_output=True)
    time.sleep(1)
    everyone = psutil.process_iter(["environ"])
    alive = [each for each in everyone if (each.info["environ"] or {}).get("WEBKEN_HOME") == str(harness.HOME)]
    left = [*harness.HOME.glob("cache/sessions/*"), *Path(tempfile.gettempdir()).glob("webken-browser-*")]
    print(f"{dict(disturbances)}\n{dict(outcomes)}")
    print(f"{len(kept - stored)} of {len(kept)} grants, settings, logins and secrets lost; left: {left} {alive}")


if __name__ == "__main__":
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", harness.HOME], check=True)
    try:
        sys.exit(main())
    finally:
        subprocess.run(["umount", "--lazy", harness.HOME], check=True)
