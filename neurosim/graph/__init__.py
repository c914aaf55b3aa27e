"""The bottom floor: a network of neuron and synapse objects, and its networkx view."""

from neurosim.graph.group import Group
from neurosim.graph.network import Network
from neurosim.graph.neuron import Neuron
from neurosim.graph.synapse import Synapse, Synapses
from neurosim.neurons.activation import Activation

__all__ = ["Activation", "Group", "Network", "Neuron", "Synapse", "Synapses"]
