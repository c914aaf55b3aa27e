"""Figures of what networks do in time: runs, recalls, annealing and experiments."""
