"""Patterns from picture files, text art and IDX files."""
