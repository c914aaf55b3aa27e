"""Figures of what networks learn: losses, weights, gates and edits."""
