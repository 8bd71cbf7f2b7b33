"""The only code that opens connections: the gate, the HTTP client and the browser's egress proxy."""
