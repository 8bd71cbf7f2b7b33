"""The child process of the pi extension."""
