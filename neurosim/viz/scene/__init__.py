"""What a picture of a network holds, as plain arrays that any canvas can paint."""

from neurosim.viz.scene.scene import Scene

__all__ = ["Scene"]
