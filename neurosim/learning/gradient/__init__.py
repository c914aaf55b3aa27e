"""Learning by gradient descent. Start at `backprop.py`."""
