"""A user's own Chromium, with the real extension and host, which a test can also operate as that user."""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from itertools import count

import psutil

from support.waiting import until
from webken.browsing.chrome import installing

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
_FLAGS = (
    "--remote-debugging-pipe --no-first-run --disable-gpu --disable-quic --disable-background-networking "
    "--disable-component-update --disable-sync --password-store=basic --disable-dev-shm-usage --no-proxy-server"
)


def kill(process):
    """One of a browser's processes, which may just have ended with its parent."""
    with suppress(psutil.NoSuchProcess):
        process.kill()


class UsersChrome:
    def __init__(self, folder, *, extension=installing.EXTENSION, flags=("--headless",)):
        installing.install(folder)
        self.folder = folder
        options = [*_FLAGS.split(), *flags, OFFLINE, f"--user-data-dir={folder}", f"--load-extension={extension}"]
        options += ["--no-sandbox"] * (os.geteuid() == 0)
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", shutil.which("chromium")]
        self.process = subprocess.Popen(
            [*command, *options, "about:blank"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._ids, self._unread = count(1), b""
        until(self.host, 40)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.communicate()
        for process in psutil.wait_procs(family, 2)[1]:
            kill(process)

    def host(self):
        for process in psutil.Process(self.process.pid).children(recursive=True):
            try:
                if any(word.endswith("host.py") for word in process.cmdline()):
                    return process
            except psutil.Error:
                continue
        return None

    def send(self, method, session=None, **params):
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self._unread:
                self._unread += self.process.stdout.read1()
            line, _, self._unread = self._unread.partition(b"\0")
            if (reply := json.loads(line)).get("id") == number:
                assert "error" not in reply, reply
                return reply["result"]

    def target(self, url):
        targets = self.send("Target.getTargets")["targetInfos"]
        return next((each["targetId"] for each in targets if each["url"].startswith(url)), None)

    def attach(self, url):
        return self.send("Target.attachToTarget", targetId=until(lambda: self.target(url)), flatten=True)["sessionId"]

    def evaluate(self, url, script):
        session = self.attach(url)
        reply = self.send("Runtime.evaluate", session, expression=script, awaitPromise=True, returnByValue=True)
        self.send("Target.detachFromTarget", sessionId=session)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    @property
    def worker(self):
        return f"chrome-extension://{installing.extension_id()}/"

    def in_worker(self, script):
        return self.evaluate(self.worker, script)

    def groups(self):
        return {group["title"]: group for group in self.in_worker("chrome.tabGroups.query({})")}
