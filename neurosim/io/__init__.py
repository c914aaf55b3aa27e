"""Files, and other libraries' objects."""

from neurosim.io.exchange.from_torch import from_torch
from neurosim.io.network.network_file import load, save
from neurosim.io.pictures.mnist import mnist, read_idx
from neurosim.io.pictures.pattern_files import read_cue, read_patterns, read_pictures
from neurosim.io.tables.edge_lists import read_edges
from neurosim.io.tables.series import read_series

__all__ = [
    "from_torch",
    "load",
    "mnist",
    "read_cue",
    "read_edges",
    "read_idx",
    "read_patterns",
    "read_pictures",
    "read_series",
    "save",
]
