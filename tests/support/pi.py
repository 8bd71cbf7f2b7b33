"""The real pi, offline, with a scripted model."""

import json
import os
import pty
import queue
import re
import subprocess
import sys
import termios
import threading
from pathlib import Path

from support.site import Response, Site

ROOT = Path(__file__).parents[2]
PI = ROOT / "tests/node_modules/.bin/pi"
_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=]*[a-zA-Z]|\x1b[\]_].*?(\x07|\x1b\\)")


class Model(Site):
    """Makes the calls in `script`, one a turn, and then says FINAL."""

    def __init__(self):
        super().__init__()
        self.script = []
        self["/v1/chat/completions"] = self._answer

    def _answer(self, request):
        delta, reason = {"content": "FINAL"}, "stop"
        if self.script:
            name, arguments = self.script.pop(0)
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": f"c{len(self.requests)}", "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        choices = [
            {"index": 0, "delta": {"role": "assistant", **delta}},
            {"index": 0, "delta": {}, "finish_reason": reason},
        ]
        events = [*(json.dumps({"id": "x", "choices": [choice]}) for choice in choices), "[DONE]"]
        return Response("".join(f"data: {event}\n\n" for event in events), 200, "text/event-stream")

    @property
    def tools(self):
        return {tool["function"]["name"]: tool["function"] for tool in self.requests[-1].json.get("tools", ())}

    @property
    def results(self):
        """What it was told by each tool call."""
        return [message["content"] for message in self.requests[-1].json["messages"] if message["role"] == "tool"]


class Pi:
    def __init__(self, folder, model):
        self.folder, self.model = folder, model
        self.options = ["--no-session", "-ne", "-e", ROOT]
        self.events = []
        self.process = None
        provider = {
            "baseUrl": f"{model.origin}/v1",
            "api": "openai-completions",
            "apiKey": "x",
            "models": [{"id": "m"}],
        }
        (folder / "agent").mkdir(parents=True)
        (folder / "agent/models.json").write_text(json.dumps({"providers": {"fake": provider}}))

    @property
    def environment(self):
        kept = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(("WEBKEN_", "PI_", "PYTHONPATH", "PATH"))
        }
        return {
            "HOME": str(self.folder),
            "WEBKEN_PYTHON": sys.executable,
            "PI_CODING_AGENT_DIR": str(self.folder / "agent"),
            "PI_OFFLINE": "1",
            "PI_SKIP_VERSION_CHECK": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "npm_config_offline": "true",
            "npm_config_update_notifier": "false",
            **kept,
        }

    def _command(self, *more):
        return [PI, "--offline", "-nc", "--model", "fake/m", *self.options, *more]

    def run(self, command):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    def print(self, prompt, *calls):
        """One run in print mode. Returns what the model read."""
        self.model.script = list(calls)
        assert self.run(self._command("-p", prompt)).stdout.strip() == "FINAL"
        return self.model.results

    def screen(self, prompt, *calls, columns=70):
        """The lines that pi draws in a terminal, up to the model's last word."""
        self.model.script = list(calls)
        ours, its = pty.openpty()
        termios.tcsetwinsize(its, (50, columns))
        environment = self.environment | {"TERM": "xterm"}
        process = subprocess.Popen(
            self._command(prompt), cwd=self.folder, env=environment, stdin=its, stdout=its, stderr=its
        )
        os.close(its)
        drawn = b""
        try:
            while b"FINAL" not in drawn:
                drawn += os.read(ours, 65536)
        finally:
            process.terminate()
            os.close(ours)
            process.wait()
        rows = re.split(r"[\r\n]|\x1b\[\d+;1H", drawn.decode(errors="replace"))
        return [_ESCAPES.sub("", row).strip() for row in rows]

    def start(self):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            self._command("--mode", "rpc"), cwd=self.folder, env=self.environment, stdin=pipe, stdout=pipe
        )
        self._incoming = queue.Queue()
        threading.Thread(target=lambda: [self._incoming.put(line) for line in self.process.stdout], daemon=True).start()

    def send(self, **message):
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def until(self, **fields):
        while True:
            self.events.append(event := json.loads(self._incoming.get(timeout=60)))
            if fields.items() <= event.items():
                return event

    def prompt(self, message, *calls):
        if not self.process:
            self.start()
        self.model.script = list(calls)
        self.send(type="prompt", message=message)

    def choose(self, words):
        """Answer the next dialog with the first option that has these words."""
        dialog = self.until(method="select")
        self.send(type="extension_ui_response", id=dialog["id"], value=next(o for o in dialog["options"] if words in o))
        return dialog

    def turn(self, message, *calls):
        self.prompt(message, *calls)
        self.until(type="agent_settled")
        return self.model.results[-len(calls) :]

    def command(self, text):
        self.prompt(text)
        return self.until(method="notify")["message"]

    def stop(self):
        process, self.process = self.process, None
        if process:
            process.stdin.close()
            try:
                assert process.wait(20) == 0
            finally:
                process.kill()
