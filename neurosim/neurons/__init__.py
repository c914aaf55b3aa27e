"""Neuron models, each with its equation, and the rules by which synapses change during a run."""
