"""`webken serve`: the tools over HTTP, for callers that are not the operator."""
