"""The figure for each kind of result."""
