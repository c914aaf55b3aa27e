"""How Boltzmann machines learn, and how well they have."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["contrastive_kernel"])  # numba is slow to load
