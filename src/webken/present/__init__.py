"""Facts to text, within a budget. The only place that words a result."""
