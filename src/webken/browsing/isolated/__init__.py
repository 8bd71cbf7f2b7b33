"""The isolated profile: a headless browser of our own, whose every connection is checked."""
