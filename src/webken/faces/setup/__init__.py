"""Setting webken up on a machine, and checking that it works there."""
