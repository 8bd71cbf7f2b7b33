"""What each tool does with its arguments."""
