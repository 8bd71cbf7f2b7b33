"""A real `webken serve`, and an MCP client for either transport."""

import os
import re
import subprocess
import sys

import httpx2
import mcp


class Server:
    def __init__(self, *options, **variables):
        command = [sys.executable, "-m", "webken", "serve", "--port", "0", *options]
        self.process = subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.PIPE, text=True)
        self.url = re.search(r"http://\S+", self.process.stderr.readline())[0]
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        self.log = self.process.communicate(timeout=40)[1]

    def call(self, tool, arguments, **headers):
        return self.http.post(f"/tools/{tool}", json=arguments, headers=headers)


def stdio_client(**options):
    server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "webken", "mcp"], env=dict(os.environ))
    return mcp.Client(server, **options)
