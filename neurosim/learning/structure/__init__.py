"""Learning by editing the graph: pruning, growing and tiling."""
