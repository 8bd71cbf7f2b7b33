"""One page and action layer on CDP, above the profiles that supply the tabs."""
