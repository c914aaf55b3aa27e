"""`from_torch`: a trained torch module as a graph, which computes what `module.eval()` does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from neurosim.checks import Array
from neurosim.errors import NeurosimError
from neurosim.graph import Group, Network
from neurosim.models.recurrent import elman, gru, lstm
from neurosim.neurons import BuiltIn

ACTIVATIONS: dict[str, BuiltIn] = {
    "ReLU": "relu",
    "Tanh": "tanh",
    "Sigmoid": "logistic",
    "Softmax": "softmax",
}
WITHOUT_EFFECT = ("Identity", "Dropout", "Flatten")
# The groups that torch's stacked rows belong to, for the weights from below and from the last step.
ROWS = {
    "LSTM": (["write", "keep", "candidate", "read"],) * 2,
    "GRU": (["reset", "keep", "candidate"], ["reset", "keep", "recalled"]),
    "RNN": (["hidden"],) * 2,
}


def from_torch(module: Any) -> Network:
    """Turn a torch module into a network that computes what `module.eval()` does.

    Parameters
    ----------
    module : torch.nn.Module
        A `Sequential` of `Linear`, `ReLU`, `Tanh`, `Sigmoid`, `Softmax`, `Flatten`, `Identity` and
        `Dropout`, or a lone `LSTM`, `GRU` or `RNN` of any depth. Other layers, shared weights,
        `bidirectional` and `proj_size` are errors.

    Returns
    -------
    Network
        With a copy of the weights, and groups named as by `mlp`, `lstm`, `gru` or `elman`. It is
        float64 if the module is, and otherwise float32. Parameters that do not require a gradient
        come frozen. Sequences are always examples first here, whatever `batch_first` was.

    Examples
    --------
    >>> import neurosim as ns
    >>> from torch import nn  # doctest: +SKIP
    >>> ns.from_torch(nn.Sequential(nn.Linear(2, 4), nn.Tanh(), nn.Linear(4, 1)))  # doctest: +SKIP
    <Network: 7 neurons, 12 synapses, 2 inputs, 1 output, flowing>
    """
    if not hasattr(module, "parameters") or not (parameters := list(module.parameters())):
        raise NeurosimError(f"from_torch needs a torch module with weights, not {module!r}.")
    dtype = "float64" if parameters[0].element_size() == 8 else "float32"
    return _recurrent(module, dtype) if _kind(module) in ROWS else _layered(module, dtype)


def _kind(module: Any) -> str:
    """The name of its class. A subclass may compute anything, so it does not pass for its base."""
    kind = type(module)
    return (
        kind.__name__
        if kind.__module__.startswith("torch.nn.")
        else f"{kind.__module__}.{kind.__name__}"
    )


def _layers(module: Any) -> Iterator[Any]:
    if _kind(module) == "Sequential":
        for layer in module:
            yield from _layers(layer)
    elif _kind(module) == "Softmax" and module.dim not in (1, -1, None):
        raise NeurosimError(f"A Softmax must be over the neurons (dim=-1), not dim={module.dim}.")
    elif _kind(module) == "Linear" or _kind(module) in ACTIVATIONS:
        yield module
    elif _kind(module) not in WITHOUT_EFFECT:
        raise NeurosimError(
            f"from_torch cannot read a {_kind(module)} here. It reads a lone {', '.join(ROWS)}, "
            f"or a Sequential of Linear, {', '.join([*ACTIVATIONS, *WITHOUT_EFFECT])}."
        )


def _layered(module: Any, dtype: str) -> Network:
    stages: list[list[Any]] = []  # [a Linear or None, the activation after it]
    for layer in _layers(module):
        if _kind(layer) == "Linear":
            stages.append([layer, "linear"])
        elif stages and stages[-1][1] == "linear":
            stages[-1][1] = ACTIVATIONS[_kind(layer)]
        else:
            stages.append([None, ACTIVATIONS[_kind(layer)]])
    linears = [linear for linear, _ in stages if linear is not None]
    if len({id(linear.weight) for linear in linears}) < len(linears):
        raise NeurosimError("from_torch cannot read layers that share their weights.")
    net = Network(dtype=dtype)
    below = net.add_group("input", linears[0].in_features, input=True)
    for number, (linear, activation) in enumerate(stages, 1):
        name = "output" if number == len(stages) else f"hidden{number if len(stages) > 2 else ''}"
        group = net.add_group(
            name, len(below) if linear is None else linear.out_features, activation
        )
        if linear is None:
            net.connect(below, group, pattern="one_to_one")
            group.freeze()
        else:
            net.connect(
                below, group, _array(linear.weight).T, frozen=not linear.weight.requires_grad
            )
            group.frozen = True
            _add_bias(group, linear.bias)
        below = group
    below.is_output = True
    return net


def _recurrent(module: Any, dtype: str) -> Network:
    for option in ("bidirectional", "proj_size"):
        if getattr(module, option, None):
            raise NeurosimError(f"from_torch does not support {option}={getattr(module, option)}.")
    kind, layers = _kind(module), module.num_layers
    options = {"layers": layers, "dtype": dtype} | (
        {"hidden": module.nonlinearity} if kind == "RNN" else {}
    )
    build: Any = {"LSTM": lstm, "GRU": gru, "RNN": elman}[kind]
    net = build(module.input_size, module.hidden_size, **options)
    net.neurons.bias, net.neurons.frozen = 0, True
    below = net.inputs
    for layer in range(layers):
        suffix = str(layer + 1) if layers > 1 else ""
        hidden = net.groups[f"hidden{suffix}"]
        for source, which, names in zip((below, hidden), ("ih", "hh"), ROWS[kind], strict=True):
            targets = Group(net, net.ids_of(name + suffix for name in names))
            weight = getattr(module, f"weight_{which}_l{layer}")
            synapses = net.between(source, targets)
            _, sources, ends = synapses.listing()
            rows = np.zeros(len(net.neurons), int)
            rows[targets.ids] = range(len(targets))
            synapses.weight = _array(weight)[rows[ends], sources - source.ids[0]]
            synapses.frozen = not weight.requires_grad
            _add_bias(targets, getattr(module, f"bias_{which}_l{layer}", None))
        below = hidden
    return net


def _add_bias(group: Group, bias: Any) -> None:
    if bias is not None:
        group.bias, group.frozen = (
            group.bias + _array(bias),
            group.frozen & (not bias.requires_grad),
        )


def _array(parameter: Any) -> Array:
    return parameter.detach().cpu().double().numpy()
