"""`Neuron`, and the verbs that it shares with a `Group` of neurons."""

from typing import TYPE_CHECKING, Any

import numpy as np

from neurosim.checks import Array, check_option
from neurosim.errors import NeurosimError, RemovedError
from neurosim.graph.handle import Handle, one_each, snapshot
from neurosim.graph.schedules.spiking import potentials
from neurosim.graph.storage.models import model_columns, model_of, pool_of
from neurosim.graph.storage.tables import LONE_POOL, Tables
from neurosim.neurons import BUILT_IN, Activation, AnyActivation, GradedModel, as_given
from neurosim.neurons.model import NeuronModel
from neurosim.neurons.sources import SpikeTimes

if TYPE_CHECKING:
    from neurosim.graph.network import Network
    from neurosim.graph.synapse import Synapses


EFFECTS = {None: 0, "excitatory": 1, "inhibitory": -1}


def activation_columns(tables: Tables, activation: Any, count: int, name: str) -> dict[str, Any]:
    """What to write for `count` neurons to have one activation, or one each. Errors give `name`."""
    if isinstance(activation, SpikeTimes):
        activation = activation.for_each(count)
    given = list(activation) if isinstance(activation, list | tuple) else [activation]
    if len(given) not in (1, count):
        raise NeurosimError(f"activation needs one value or {count}, not {len(given)}.")
    return model_columns(tables, [checked_model(tables, each, name) for each in given])


def checked_model(tables: Tables, activation: Any, name: str) -> NeuronModel:
    """The model for the neuron with this name. None stands for the schedule's usual one."""
    schedule = tables.schedule
    activation = schedule.usual_model if activation is None else activation
    if not isinstance(activation, NeuronModel):
        if callable(activation):
            raise NeurosimError(
                "Give a model as ns.LIF(), or a function as ns.Activation(name, function)."
            )
        check_option("activation", activation, BUILT_IN)
        activation = BUILT_IN[activation]
    elif isinstance(activation, GradedModel) and not (
        isinstance(activation, Activation) or activation in BUILT_IN.values()
    ):
        raise NeurosimError(
            f"The kernels know only the models in neurosim/neurons/__init__.py, and "
            f"{type(activation).__name__} is not named there. In a script, use "
            "ns.Activation(name, function, derivative)."
        )
    if not isinstance(activation, schedule.accepts):
        raise NeurosimError(
            f"{name!r} cannot be a {activation} neuron in a {schedule} network. {schedule.advice}"
        )
    return activation.for_each(1)[0] if isinstance(activation, SpikeTimes) else activation


def _column(attribute: str, doc: str) -> Any:
    def write(part: "Neurons", values: Any) -> None:
        ids = part.ids
        part.network.tables.set_neurons(ids, attribute, one_each(attribute, values, len(ids)))

    return property(lambda part: part._read(attribute), write, doc=doc)


class Neurons(Handle):
    """One neuron or many. For many, an attribute is an array; assign one value or one each."""

    __slots__ = ()

    state = _column("state", "The activation now: what the neuron sends along its synapses.")
    bias = _column("bias", "What is added to the weighted inputs; if spiking, the drive.")
    clamped = _column("clamped", "Whether the state is held, so that the neuron does not update.")
    frozen = _column("frozen", "Whether learning leaves the bias alone.")
    is_output = _column("is_output", "Whether the state is part of the network's answer.")

    @property
    def ids(self) -> Array:
        """The neurons' ids, as an array. An id is a neuron's row in the network's tables."""
        raise NotImplementedError

    def _read(self, attribute: str) -> Any:
        raise NotImplementedError

    @property
    def is_input(self) -> Any:
        """Whether the state comes from outside the network."""
        return self._read("is_input")

    @property
    def activation(self) -> Any:
        """How input becomes state: a built-in's name, an `Activation` or a `SpikingModel`.

        A group gives a list. Assign anything that `Network.add_neuron` takes, or a list of those.
        """
        models = [as_given(model_of(self.network.tables, id)) for id in self.ids.tolist()]
        return models[0] if isinstance(self, Neuron) else models

    @activation.setter
    def activation(self, activation: AnyActivation) -> None:
        tables, ids = self.network.tables, self.ids
        name = tables.names[ids[0]] if len(ids) else "A neuron"
        with tables.writing():
            columns = activation_columns(tables, activation, len(ids), name)
            if len(ids) > 1:  # if they compete, it is with each other and no others
                columns["pool"] = tables.neurons["pool"].min(initial=LONE_POOL) - 1
            tables.set_neurons(ids, "activation", columns.pop("activation"), **columns)

    @property
    def potential(self) -> Any:
        """A spiking neuron's membrane potential now. It may be assigned."""
        self._check_spiking()
        found = potentials(self.network.tables, self.ids)
        return found.item() if isinstance(self, Neuron) else snapshot(found)

    @potential.setter
    def potential(self, values: Any) -> None:
        self._check_spiking()
        self.network.tables.set_neurons(
            self.ids, "potential", one_each("potential", values, len(self.ids))
        )

    def _check_spiking(self) -> None:
        if not self.network.tables.schedule.has_spikes:
            raise NeurosimError(
                'Only the neurons of a Network(schedule="spiking") have a potential.'
            )

    @property
    def effect(self) -> Any:
        """The sign that outgoing weights must keep: "excitatory", "inhibitory" or None for either.

        Under plasticity and `train`, such a weight stops at 0 rather than change sign. One that
        starts with the wrong sign is an error. A group gives a list, and is assigned one value.
        It cannot be set in a settling network.
        """
        names, signs = {sign: name for name, sign in EFFECTS.items()}, self._read("sign")
        return names[signs] if isinstance(signs, int) else [names[sign] for sign in signs]

    @effect.setter
    def effect(self, effect: str | None) -> None:
        if effect is not None:
            check_option("effect", effect, ["excitatory", "inhibitory"])
            if self.network.tables.schedule.has_energy:
                raise NeurosimError(
                    "The symmetric synapses of a settling network cannot keep to one sign."
                )
        self.network.tables.set_neurons(self.ids, "sign", EFFECTS[effect])

    @property
    def incoming(self) -> "Synapses":
        """The `Synapses` that end here."""
        return self.network.between(self.network.neurons, self)

    @property
    def outgoing(self) -> "Synapses":
        """The `Synapses` that start here."""
        return self.network.between(self, self.network.neurons)

    def clamp(self, state: Any = None) -> None:
        """Hold the state, so that the neuron does not update, until `release`.

        A clamped spiking neuron is silent.

        Parameters
        ----------
        state : float or array_like, optional
            The state to hold: one value, or one for each neuron. By default the present one.
        """
        if state is not None:
            state = one_each("state", state, len(self.ids))  # checked before anything changes
        with self.network.tables.writing():
            self.clamped = True
            if state is not None:
                self.state = state

    def release(self) -> None:
        """Undo `clamp`, so that the neuron updates again."""
        self.clamped = False

    def freeze(self) -> None:
        """Keep learning away from the bias and the incoming weights."""
        with self.network.tables.writing():
            self.incoming.frozen = self.frozen = True

    def unfreeze(self) -> None:
        """Let learning change the bias and the incoming weights again."""
        with self.network.tables.writing():
            self.incoming.frozen = self.frozen = False


class Neuron(Neurons):
    """Sums its weighted inputs and its bias, and turns that into its state by its activation.

    A product neuron multiplies its weighted inputs instead, and a max neuron takes the largest.
    Then they add their bias.

    Get one from `Network.add_neuron`, `net[name]` or a `Group`. It is a handle: the numbers live in
    the network, so assigning to `state`, `bias` or `activation` takes effect even during a run.

    Attributes
    ----------
    network : Network
        The network that it belongs to.
    id : int
        Its number in that network, counted from 0 in the order of adding, and never used again.

    Examples
    --------
    >>> import neurosim as ns
    >>> net = ns.Network()
    >>> h = net.add_neuron("h", "tanh")
    >>> h.bias = 0.5
    >>> h.clamp(1)
    >>> net["h"]
    <Neuron 'h': tanh, bias 0.5, state 1, clamped>
    """

    __slots__ = ("id",)
    id: int

    def __init__(self, network: "Network", id: int) -> None:
        _set_network(self, network)
        _set_id(self, id)

    @property
    def exists(self) -> bool:
        """False once the neuron has been removed."""
        return self.network.tables.neurons.item("present", self.id)

    @property
    def name(self) -> str:
        """The string by which `net[name]` finds it."""
        return self.network.tables.names[self.id]

    @property
    def model(self) -> Any:
        """The object that holds its mathematics, such as its `function` and its `slope`."""
        return model_of(self.network.tables, self.ids.item())

    @property
    def pool(self) -> tuple["Neuron", ...]:
        """The neurons of its softmax, or else itself alone."""
        ids = pool_of(self.network.tables, self.ids.item()).tolist()
        return tuple(Neuron(self.network, id) for id in ids)

    @property
    def ids(self) -> Array:
        """Its `id`, as an array of one."""
        self.check_exists()
        return np.array([self.id])

    def check_exists(self) -> None:
        """Raise `RemovedError` if the neuron has been removed."""
        if not self.network.tables.neurons.item("present", self.id):
            raise RemovedError(f"The neuron {self.name!r} was removed from its network.")

    def _read(self, attribute: str) -> Any:
        self.check_exists()
        return self.network.tables.neurons.item(attribute, self.id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Neuron) and self.id == other.id and self.network is other.network

    def __lt__(self, other: "Neuron") -> bool:
        return self.id < other.id

    def __hash__(self) -> int:
        return self.id

    def __reduce__(self) -> tuple[Any, ...]:
        return Neuron, (self.network, self.id)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        if not self.exists:
            return f"<Neuron {self.name!r}: removed>"
        facts = ["input"] if self.is_input else [str(self.activation), f"bias {self.bias:.4g}"]
        shown = "potential" if self.network.tables.schedule.has_spikes else "state"
        facts += (
            [f"{shown} {getattr(self, shown):.4g}"]
            + [self.effect] * bool(self.effect)
            + ["output"] * self.is_output
        )
        facts += ["clamped"] * self.clamped + ["frozen"] * self.frozen
        return f"<Neuron {self.name!r}: {', '.join(facts)}>"


# Handles are made by the million, so their slots are filled without the spelling check.
_set_network, _set_id = vars(Handle)["network"].__set__, vars(Neuron)["id"].__set__
