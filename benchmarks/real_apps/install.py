"""Installs the apps and the peers, once."""

import os
import subprocess
import sys
from pathlib import Path

PYTHON = "jupyterlab==4.7.* streamlit==1.69.* django==5.2.* fastapi uvicorn"
NODE = (
    "vite@6 @vitejs/plugin-react@4 react@19 react-dom@19 @mui/material@9 @mui/x-data-grid@9 @emotion/react@11 "
    "@emotion/styled@11 @radix-ui/react-context-menu@2 swagger-ui-dist@5 @playwright/mcp agent-browser"
)
# The harness sets these for the measured run. Installing comes before it.
_KEEP_OFFLINE = ("PYTHONPATH", "PIP_NO_INDEX", "npm_config_offline")


def install(folder: Path) -> None:
    if (folder / "installed").exists():
        return
    python, node, gitea = folder / "python", folder / "node", folder / "gitea"
    node.mkdir(parents=True, exist_ok=True)
    if not python.exists():
        _run(sys.executable, "-m", "venv", python)
    _run(python / "bin/python", "-m", "pip", "install", "--quiet", *PYTHON.split())
    _run("npm", "install", "--prefix", node, "--ignore-scripts", "--no-audit", "--no-fund", *NODE.split())
    if not gitea.exists():
        _run("micromamba", "create", "--yes", "--prefix", gitea, "--channel", "conda-forge", "gitea=1.25")
    (folder / "installed").touch()


def _run(*command: object) -> None:
    variables = {name: value for name, value in os.environ.items() if name not in _KEEP_OFFLINE}
    subprocess.run(list(map(str, command)), check=True, env=variables, stdout=sys.stderr)
