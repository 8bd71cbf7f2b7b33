"""From a URL or a path to a Document."""
