"""Pure rules: URLs, addresses, and who may go where."""
