"""Spiking networks, simulated exactly from event to event."""
