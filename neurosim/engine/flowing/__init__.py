"""Flowing networks: step by step in a simulation, or many examples at once along a plan."""
