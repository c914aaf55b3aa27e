"""Series, edge lists and other tables of numbers."""
