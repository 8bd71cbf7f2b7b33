"""`webken model`."""

from pathlib import Path

import click

from webken.faces.cli import terminal


@click.command()
def model() -> None:
    """Download the model that ranks passages by meaning (23 MB), unless it is here, and print its folder.

    \b
    Examples:
      webken model
    """
    from webken.model.errors import Error
    from webken.passages.hits import ModelTrouble
    from webken.present.ranking_model import NO_RUNTIME
    from webken.store.model_files import MODEL, ModelFiles, download_model, find_model
    from webken.store.settings_file import load_settings

    folder = load_settings(Path.cwd()).model_folder
    found = find_model(folder)
    if found is ModelTrouble.UNSUPPORTED:
        raise Error("model_unavailable", f"Nothing can run the model: {NO_RUNTIME}.", "Queries are ranked by words.")
    if not isinstance(found, ModelFiles):
        terminal.note(f"Downloading {MODEL}.")
        found = download_model(folder)
    click.echo(found.tokenizer.parent)
