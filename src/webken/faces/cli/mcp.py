"""`webken mcp`."""

import click


@click.command()
def mcp() -> None:
    """Serve the tools over MCP on stdin and stdout. `webken install CLIENT` adds this command to a client."""
    from webken.faces.mcp.stdio import serve_stdio

    serve_stdio()
