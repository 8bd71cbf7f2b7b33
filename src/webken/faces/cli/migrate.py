"""`webken migrate`."""

import json
import sys

import click

from webken.faces.cli import terminal
from webken.faces.setup.migration import plan_migration
from webken.store.grants import SavedGrants, describe_grant
from webken.store.settings import SECRET_KEYS
from webken.store.settings_file import add_to_list, set_setting


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Import without asking.")
def migrate(yes: bool) -> None:
    """Preview, then import, the grants and settings of the pi extensions that webken replaces. Their files stay.

    \b
    Examples:
      webken migrate
    """
    plan = plan_migration()
    changes = [f"grant {describe_grant(grant)}" for grant in plan.grants]
    changes += [f"grant {entry}  chrome-read, chrome-act  always" for entry in plan.chrome_origins]
    changes += [
        f"set {key} = {json.dumps('(hidden)' if key in SECRET_KEYS else plan.settings[key])}" for key in plan.settings
    ]
    lines = [*(f"From {path}" for path in plan.sources), *changes, *(f"skip {line}" for line in plan.skipped)]
    if plan.grants or plan.chrome_origins:
        lines.append("A grant for a host also covers it with or without www.")
    if not changes:
        lines.append("Nothing to import.")
    terminal.show("\n".join(lines))
    for fault in plan.faults:
        terminal.note(fault.advice(), "red")
    if changes and (yes or (terminal.can_ask() and click.confirm("Import these?", err=True))):
        SavedGrants().add(plan.grants)
        for key in ("allow_chrome_read", "allow_chrome_act") if plan.chrome_origins else ():
            add_to_list(key, tuple(plan.chrome_origins))
        for key, value in plan.settings.items():
            set_setting(key, value)
        terminal.note("Imported.", "green")
    elif changes:
        terminal.note("Nothing was changed. To import these, add --yes.")
    sys.exit(1 if plan.faults else 0)
