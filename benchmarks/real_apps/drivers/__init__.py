"""How each tool is asked to do an action, a file a tool."""
