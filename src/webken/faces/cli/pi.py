"""`webken pi`, which the pi extension starts."""

import click


@click.command()
def pi() -> None:
    """Serve one pi session on stdin and stdout."""
    from webken.faces.pi.child import serve

    serve()
