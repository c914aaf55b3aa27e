"""A network's numbers: the tables that hold them, and the blocks that say who is joined to whom."""
