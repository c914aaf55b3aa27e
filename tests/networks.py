"""Random networks for the property tests, and the same sums written in torch."""

import numpy as np

import neurosim as ns

SMOOTH = ["linear", "logistic", "tanh", "product"]
SINE = ns.Activation("sine", np.sin, np.cos)


def tangle(seed, kinds=SMOOTH, delays=0, dtype="float64"):
    """Groups and lone neurons, made out of order, wired in every way, and then edited."""
    rng, net = np.random.default_rng(seed), ns.Network(dtype=dtype)
    order = rng.permutation(6)
    parts = {}
    for rank in order:
        size, kind = rng.choice([1, 5, 5]), kinds[rng.integers(len(kinds))]
        bias = rng.normal(0, 0.3, size) * (rank > 0)
        parts[rank] = net.add_group(
            f"g{rank}", size, kind if rank else "linear", bias, input=rank == 0, output=rank > 3
        )
    for low in range(6):
        for high in range(1, 6):
            a, b = parts[low], parts[high]
            if (low >= high and not delays) or rng.random() < (0.3 if low < high else 0.75):
                continue
            delay, way = rng.integers(low >= high, delays + 1), rng.integers(4)
            if way == 0 and len(a) == len(b):
                net.connect(a, b, rng.normal(0, 0.6, len(a)), delay, pattern="one_to_one")
            elif way == 1:
                net.connect(a[-1], b[0], rng.normal(0, 0.6), delay)
            else:
                weights = rng.normal(0, 0.3, (len(a), len(b)))
                net.connect(a, b, weights, delay, probability=[None, 0.4][way % 2], seed=rng)
    net.remove(net.synapses[rng.random(len(net.synapses)) < 0.1])
    if len(parts[2]) > 1:
        net.remove(parts[2][1])
    if rng.random() < 0.3:
        parts[1][0].clamp(0.3)
    return net


def examples(net, seed, *leading):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(*leading, len(net.inputs))), rng.normal(
        size=(*leading, len(net.outputs))
    )


def in_torch(net, X):
    """The outputs, worked out neuron by neuron, and a leaf tensor for each part."""
    import torch

    leaves = {s: s.weight for s in net.synapses} | {n: n.bias for n in net.neurons}
    leaves = {
        part: torch.tensor(v, dtype=torch.float64, requires_grad=True) for part, v in leaves.items()
    }
    functions = {"logistic": torch.sigmoid, "tanh": torch.tanh, "relu": torch.relu, SINE: torch.sin}
    X, zero, known = torch.tensor(X), torch.zeros(len(X), dtype=torch.float64), {}

    def summed(n, t):
        terms = [leaves[s] * output(s.source, t - int(s.delay)) for s in n.incoming]
        stack = torch.stack(terms or [zero])
        combined = {"product": stack.prod(0), "max": stack.amax(0)}
        return leaves[n] + combined.get(n.activation, stack.sum(0))

    def output(n, t):
        if t < 0:
            return zero
        if (n, t) not in known:
            if n.clamped:
                known[n, t] = zero + n.state
            elif n.is_input:
                known[n, t] = X[:, t, list(net.inputs).index(n)]
            elif n.activation == "softmax":
                group = next(list(g[~g.clamped]) for g in net.groups.values() if n in g)
                known[n, t] = torch.stack([summed(m, t) for m in group]).softmax(0)[group.index(n)]
            else:
                known[n, t] = functions.get(n.activation, lambda x: x)(summed(n, t))
        return known[n, t]

    steps = [torch.stack([output(n, t) for n in net.outputs], 1) for t in range(X.shape[1])]
    return torch.stack(steps, 1), leaves


def two_layers(weights, biases):
    """The 2-2-1 logistic network of the worked examples."""
    net = ns.mlp([2, 2, 1], "logistic", "logistic")
    net.synapses.weight, net.neurons[2:].bias = weights, biases
    return net


XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
