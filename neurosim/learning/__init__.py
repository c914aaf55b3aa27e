"""The rules by which weights and structure change."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["perceptron_kernel"])  # numba is slow to load
