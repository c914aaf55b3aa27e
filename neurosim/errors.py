"""The errors and warnings that a user's mistake can cause. Each names the thing at fault."""


class NeurosimError(ValueError):
    """Something was asked that cannot be done.

    It is a `ValueError`, and the base of the library's other errors. The `neurosim` command prints
    it as one line.
    """


class RemovedError(NeurosimError):
    """A handle was used after its neuron or synapse had left the network."""


class NotFoundError(NeurosimError, KeyError):
    """No neuron, group or synapse answers to a name. It is also a `KeyError`."""

    __str__ = ValueError.__str__  # KeyError would put the message in quotes


class TooLargeError(NeurosimError):
    """A size is past one of the library's limits, such as that on the number of synapses."""


class DivergenceError(NeurosimError):
    """Training, plasticity or a loop drove the loss, a weight or a state to infinity."""


class TrialError(NeurosimError):
    """One trial of a sweep failed."""


class FileError(NeurosimError):
    """A file does not hold what it should."""


class NeurosimWarning(UserWarning):
    """The call worked, but its result is probably not what was hoped for."""
