"""Documentation of libraries: where it is, and what it says."""
