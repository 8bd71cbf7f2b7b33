"""What each tool found, before it is worded, and the data that its result carries. Listing the tools imports this."""
