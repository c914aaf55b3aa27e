"""`Stepper`: a flowing network's coming steps, worked out by the kernel from its state and past."""

from neurosim.checks import Array
from neurosim.engine import kernels
from neurosim.engine.flowing.examples import Data, for_kernel
from neurosim.engine.flowing.plan import plan
from neurosim.engine.flowing.steps import NO_LOSS
from neurosim.engine.flowing.workspace import numbers, own_activations, read_past, workspace
from neurosim.graph.storage.tables import Tables

STEP_VALUES = 200_000  # how many neurons × steps it takes at once


class Stepper:
    """Runs steps ahead, and keeps those that delays still reach, so long delays cost no more."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.plan, size = tables, tables.from_structure(plan), tables.neurons.count
        self.most = max(self.plan.memory, 1 + STEP_VALUES // size) if self.plan.memory else 1
        self._make_room(min(self.most, max(self.plan.memory, 16)))
        self.row = 0  # the first of the past steps in `values`
        self.step: float | None = None  # the time of the step after those; None if they are stale

    def _make_room(self, steps: int) -> None:
        """It grows as steps are asked for, since most runs are over in a few."""
        self.room, self.work = steps, workspace(self.tables, self.plan, 2 * steps, 1, keeps=True)
        size = self.tables.neurons.count
        self.values, self.summed = (rows.reshape(-1, size) for rows in self.work[:2])

    def forget(self) -> None:
        """The past has been amended, and must be read again."""
        self.step = None

    def look(self, step: float, count: int) -> tuple[Array, Array]:
        """The summed inputs and states of up to `count` steps, if the inputs stay as they are."""
        tables, memory, count = self.tables, self.plan.memory, max(1, min(count, self.most))
        if step != self.step:
            self.values[:memory], self.row, self.step = read_past(tables, step, memory), 0, step
        if max(self.row + 1, count) > self.room:
            past = self.values[self.row : self.row + memory]
            if count > self.room:
                self._make_room(min(self.most, 2 * count))
            self.values[:memory], self.row = past, 0
        inputs = tables.neurons["state"][self.plan.inputs].astype(tables.dtype)
        X = for_kernel(inputs[None, None].repeat(count, axis=1))
        work = self.work._replace(values=self.values[self.row :].ravel())
        with own_activations(tables):
            data = Data(X, X, work.examples, NO_LOSS)
            kernels.flowing.propagate(
                self.plan, numbers(tables), work, data, work.examples, 0, count
            )
        return self.summed[:count], self.values[self.row + memory : self.row + memory + count]

    def keep(self, count: int) -> None:
        """Accept the first `count` steps of the latest `look` as having happened."""
        assert self.step is not None
        self.row, self.step = self.row + count, self.step + count
