"""Web search: one module a provider in `providers`, behind the interface in `provider`."""
