"""Backprop by topological traversal (Rumelhart, Hinton and Williams 1986), neuron by neuron.

Forward, each neuron comes after all that feed it. Back, each comes after all that it feeds:

    error = ∂loss/∂output = Σ weight × delta, over its outgoing synapses
    delta = ∂loss/∂input  = error × the slope of its function
    ∂loss/∂weight = signal × delta, and ∂loss/∂bias = delta

This is written to be read, for one example and no delays. `backprop_table` runs on it, and the
compiled loops behind `train` are tested against it.
"""

from collections import defaultdict
from collections.abc import Sequence

import networkx as nx

from neurosim.engine.ties import tie_of
from neurosim.graph import Network, Neuron, Synapse
from neurosim.neurons.graded import Linear
from neurosim.neurons.softmax import softmax

Values = dict[Neuron, float]


def firing_order(net: Network) -> list[tuple[Neuron, ...]]:
    """The neurons in topological order. Those of a softmax go together, and the rest alone."""
    pools = nx.relabel_nodes(net.graph, lambda neuron: neuron.pool)
    return [pool for pool in nx.topological_sort(pools) if not pool[0].is_input]


def terms(neuron: Neuron, output: Values) -> dict[Synapse, float]:
    """Weight × signal, for each synapse that ends on a neuron."""
    synapses = sorted(neuron.network.graph.pred[neuron].items())
    return {synapse: synapse.weight * output[source] for source, synapse in synapses}


def forward(net: Network, x: Sequence[float]) -> tuple[Values, Values]:
    """Each neuron's input and output, for one example."""
    input, output = dict[Neuron, float](), dict(zip(net.inputs, x, strict=True))
    for pool in firing_order(net):
        first, model = pool[0], pool[0].model
        for neuron in pool:  # the combination is a sum, for all but a few models
            input[neuron] = neuron.bias + model.combination([*terms(neuron, output).values()])
        outputs = model.outputs([input[neuron] for neuron in pool], tie_of(first))
        output.update(zip(pool, [first.state] if first.clamped else outputs, strict=True))
    return input, output


def backward(
    net: Network, input: Values, output: Values, wanted: Values, loss: str = "mse"
) -> dict[Neuron | Synapse, float]:
    """The gradient of one example's summed loss, by each synapse's weight and neuron's bias."""
    error: Values = defaultdict(float)
    miss = _misses(output, wanted, loss)
    if loss == "mse":  # Σ (output − wanted)²
        error.update({neuron: 2 * miss.pop(neuron) for neuron in wanted})

    gradient: dict[Neuron | Synapse, float] = {}
    for pool in reversed(firing_order(net)):
        model = pool[0].model
        deltas = model.deltas(*([values[n] for n in pool] for values in (input, output, error)))
        for neuron, delta in zip(pool, deltas, strict=True):
            gradient[neuron] = delta = 0.0 if neuron.clamped else delta + miss.get(neuron, 0.0)
            mine = terms(neuron, output)
            for synapse, slope in zip(mine, model.term_slopes([*mine.values()]), strict=True):
                gradient[synapse] = delta * slope * output[synapse.source]  # a sum's slopes are 1
                error[synapse.source] += delta * slope * synapse.weight
    return gradient


def _misses(output: Values, wanted: Values, loss: str) -> Values:
    """Output − wanted. Under cross-entropy that is the delta itself, since the slopes cancel."""
    answers = [output[neuron] for neuron in wanted]
    if loss != "mse" and all(type(neuron.model) is Linear for neuron in wanted):
        softmax(answers)  # they are scores, and not yet chances
    return {n: answer - wanted[n] for n, answer in zip(wanted, answers, strict=True)}
