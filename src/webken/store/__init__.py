"""What webken keeps on disk: settings, grants, the cache and output files."""
