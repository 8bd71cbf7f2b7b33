"""What a package's files say, as Markdown: its prose, and its public symbols. This runs in a worker."""
