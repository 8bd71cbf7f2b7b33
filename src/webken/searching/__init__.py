"""Web search: one module a provider, behind the interface in `provider`."""
