"""The user's signed-in Chrome: session sockets, a native host that Chrome starts, and an extension."""
