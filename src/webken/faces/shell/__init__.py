"""A browser that lasts between commands: its background process, and the client that `webken do` is."""
