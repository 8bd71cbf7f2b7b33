"""A running browser, and CDP over its pipes."""

import asyncio
import json
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from webken.browsing.profile import CdpError, Json
from webken.extract.decoding import load_json
from webken.model.errors import Error
from webken.model.text import Quote
from webken.net.tls import certificates_in

# The browser reads commands from descriptor 3, answers on 4, and exits when 3 closes, as it does if we are killed.
# The shell outlives both of us, to remove the profile.
_WRAPPER = '"$@" 3<&0 4>&1 </dev/null >&2; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }'
_FEATURES_OFF = (
    # Each of these talks to Google, or changes where a request goes.
    "AutofillServerCommunication,OptimizationHints,OptimizationGuideModelDownloading,Translate,MediaRouter,"
    "DialMediaRouteProvider,CertificateTransparencyComponentUpdater,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    # These load the window's own toolbar, which nobody sees, and take a fifth of the start.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    # These keep old pages in memory, or delay input to new ones.
    "BackForwardCache,PaintHolding,RenderDocument"
)
FLAGS = (
    "--remote-debugging-pipe",
    "--no-startup-window",
    # No name or address can be reached but our proxy's. Only our contexts know its port; the browser's own
    # requests go to a proxy that does not exist.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-server=socks5://nowhere.invalid",
    "--disable-quic",
    # Full Chromium obeys only the first of these, the headless shell only the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--site-per-process",
    f"--disable-features={_FEATURES_OFF}",
    "--disable-auto-reload",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-gpu",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--mute-audio",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    # With no mouse attached, `@media (hover: hover)` would be false and hover menus would never open.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
# Each new tab and background worker waits until it has been put under guard.
_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    "filter": [{"type": kind} for kind in ("page", "service_worker", "shared_worker")],
}


def _write_preferences(folder: Path, ca_file: str) -> None:
    preferences = {
        # Never: the browser prefetches and prerenders without holding those requests for the guard.
        "net": {"network_prediction_options": 2},
        "certificates": {"ca_certificates": certificates_in(ca_file)},
    }
    (folder / "Default").mkdir()
    (folder / "Default" / "Preferences").write_text(json.dumps(preferences))


class Process(asyncio.SubprocessProtocol):
    def __init__(self, on_event: Callable[[Json], None], on_exit: Callable[[], None]) -> None:
        self.folder = tempfile.mkdtemp(prefix="webken-browser-")
        self.alive = True
        self._on_event, self._on_exit = on_event, on_exit
        self._ids = count(1)
        self._waiting: dict[int, tuple[str | None, asyncio.Future[Json]]] = {}
        self._unfinished: list[bytes] = []
        self._complaints = b""
        self._gone = asyncio.Event()

    async def start(self, executable: str, ca_file: str, flags_of_kind: tuple[str, ...]) -> None:
        flags = [*FLAGS, *flags_of_kind, f"--user-data-dir={self.folder}"]
        if sys.platform != "win32" and os.geteuid() == 0:
            # Chromium cannot sandbox itself when it runs as root.
            flags.append("--no-sandbox")
        environment = os.environ | {"TMPDIR": self.folder, "CHROME_CONFIG_HOME": self.folder}
        try:
            _write_preferences(Path(self.folder), ca_file)
            await asyncio.get_running_loop().subprocess_exec(
                lambda: self, "/bin/sh", "-c", _WRAPPER, self.folder, executable, *flags,
                env=environment, start_new_session=True,
            )  # fmt: skip
            await self.send(None, "Target.setAutoAttach", _ATTACH)
        except CdpError:
            await self.aclose()
            raise self._start_failure(executable) from None
        except BaseException:
            await self.aclose()
            raise

    def _start_failure(self, executable: str) -> Error:
        said = self._complaints.decode(errors="replace").strip()
        remedy = "Check that it runs. For another Chrome, Chromium, Brave or Edge, run: webken config set browser PATH"
        if "sandbox" in said.lower():
            remedy = "Its sandbox needs user namespaces or a setuid helper: install the system's own browser package."
        quote = Quote(executable, said) if said else None
        return Error("browser_failed", f"{executable} exited as it started.", remedy, quote=quote)

    async def send(self, session: str | None, method: str, params: Json) -> Json:
        if not self.alive:
            raise CdpError("The browser has exited")
        number, future = next(self._ids), asyncio.get_running_loop().create_future()
        self._waiting[number] = session, future
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        self._commands.write(json.dumps(message).encode() + b"\0")
        try:
            reply: Json = await future
        finally:
            del self._waiting[number]
        return reply

    def abandon(self, session: str | None) -> None:
        """The browser never answers for a session that has gone. With None, for any."""
        for owner, future in self._waiting.values():
            if session in (None, owner) and not future.done():
                future.set_exception(CdpError("The tab or frame has closed"))

    async def aclose(self) -> None:
        if hasattr(self, "_transport"):
            self._kill()
            with suppress(TimeoutError):
                async with asyncio.timeout(5):
                    await self._gone.wait()
            self._transport.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _kill(self) -> None:
        if sys.platform != "win32" and self.alive:
            self.alive = False
            with suppress(OSError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL)
            self.abandon(None)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.SubprocessTransport)
        commands = transport.get_pipe_transport(0)
        assert isinstance(commands, asyncio.WriteTransport)
        self._transport, self._commands = transport, commands

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._complaints = (self._complaints + data)[-1500:]
            return
        *endings, rest = data.split(b"\0")
        for ending in endings:
            message, self._unfinished = b"".join([*self._unfinished, ending]), []
            self._receive(message)
        self._unfinished.append(rest)

    def _receive(self, encoded: bytes) -> None:
        # Not msgspec, which rejects the lone surrogates that a page's strings may hold.
        message = load_json(encoded.decode(errors="replace"))
        if "id" not in message:
            self._on_event(message)
        elif (waiting := self._waiting.get(message["id"])) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(CdpError(message["error"]["message"]))
            else:
                waiting[1].set_result(message["result"])

    def process_exited(self) -> None:
        if self.alive:
            self._on_exit()
        self._kill()

    def connection_lost(self, exc: Exception | None) -> None:
        """Every pipe has closed, so every process that held one has exited."""
        self._gone.set()
