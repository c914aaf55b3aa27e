"""Settling networks, whose neurons wake one at a time."""
