"""`webken serve`."""

from pathlib import Path

import click
from msgspec import structs

from webken.faces.cli import terminal
from webken.store.settings_file import load_settings


@click.command()
@click.option("--host", envvar=["WEBKEN_SERVE_HOST", "HOST"], help="The address to bind. Default: 127.0.0.1.")
@click.option("--port", envvar=["WEBKEN_SERVE_PORT", "PORT"], type=click.IntRange(0, 65535), help="Default: 3000.")
@click.option("--prefix", envvar=["WEBKEN_SERVE_PREFIX", "PREFIX"], help="The path to answer under.")
def serve(host: str | None, port: int | None, prefix: str | None) -> None:
    """Serve MCP at PREFIX/mcp, and each tool at PREFIX/tools/NAME. Any address but loopback needs a token.

    \b
    Examples:
      webken serve --port 3000
      WEBKEN_SERVER_TOKEN=$(openssl rand -hex 32) webken serve --host 0.0.0.0
    """
    from webken.faces.http.running import serve_http

    settings = load_settings(Path.cwd().resolve())
    settings = structs.replace(
        settings,
        serve_host=(host or settings.serve_host).strip("[]"),
        serve_port=settings.serve_port if port is None else port,
        serve_prefix=f"/{(settings.serve_prefix if prefix is None else prefix).strip('/')}".rstrip("/"),
    )
    serve_http(settings, lambda url: terminal.note(f"Serving at {url} (MCP at {url}/mcp)"))
