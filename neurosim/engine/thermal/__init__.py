"""Symmetric networks at a temperature: annealing, and sampling the Boltzmann distribution."""
