"""Translation between a host and the session; no tool logic."""
