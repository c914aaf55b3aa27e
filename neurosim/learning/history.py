"""`History`: how the loss went during training, and why training stopped."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from neurosim.graph.handle import counted

Stop: TypeAlias = Literal["epochs", "loss", "gradient", "validation", "callback"]


@dataclass(repr=False)
class History:
    """How the loss went during training, and why training stopped. `plot` draws it.

    Attributes
    ----------
    measure : str
        What the loss is: "mse", "cross_entropy", or the perceptron rule's "share of errors".
    loss : list of float
        One for each epoch. From `train`, it is the mean over the epoch's batches, each measured
        just before its step.
    validation : list of float
        The validation loss after each epoch. It is empty if there was no validation set.
    stopped : {"epochs", "loss", "gradient", "validation", "callback"}
        What ended training.
    best_epoch : int or None
        The epoch whose weights were restored, counted from 1. None if none were.
    """

    measure: str  # what the loss is
    loss: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)
    stopped: Stop = "epochs"
    best_epoch: int | None = None  # counted from 1: the one whose weights were restored

    @property
    def epochs(self) -> int:
        """The number of epochs that were run."""
        return len(self.loss)

    def __repr__(self) -> str:
        facts = [counted(self.epochs, "epoch")]
        if self.loss:
            facts.append(f"{self.measure} from {self.loss[0]:.4g} to {self.loss[-1]:.4g}")
        if self.validation:
            facts.append(f"validation {min(self.validation):.4g} at best")
        return f"<History: {', '.join(facts)}; stopped by {self.stopped}>"
