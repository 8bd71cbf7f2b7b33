"""`webken cache`."""

import click

from webken.faces.cli import terminal
from webken.store import paths
from webken.store.cache import cache_sizes, clear_cache


@click.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--clear", is_flag=True, hidden=True)
def cache(action: str, clear: bool) -> None:
    """Show or clear the cache: pages, recall, docs indexes and saved results. Grants and settings stay.

    \b
    Examples:
      webken cache
      webken cache clear
    """
    folder = paths.cache_folder()
    sizes = cache_sizes(folder)
    total = f"{sum(sizes.values()) / 2**20:.1f} MB"
    if clear or action == "clear":
        clear_cache(folder)
        terminal.show(f"Cleared {total} from {folder}")
    else:
        rows = [f"  {name:<12}{size / 2**20:8.1f} MB" for name, size in sorted(sizes.items())]
        terminal.show("\n".join([f"{folder}: {total}", *rows]))
