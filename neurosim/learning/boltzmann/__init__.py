"""How Boltzmann machines learn, and how well they have."""
