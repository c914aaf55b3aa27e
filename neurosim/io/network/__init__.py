"""The file format of networks."""
