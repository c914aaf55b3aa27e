"""The rules that train one threshold neuron, example by example."""

from neurosim.checks import Array
from neurosim.engine.flowing import rows
from neurosim.engine.native.compiling import in_place, inlined
from neurosim.neurons.threshold import reaches, tie_width


@inlined
def _is_wrong(signals: Array, offset: float, target: float, weights: Array) -> bool:
    input, strength = offset, 0.0
    for i in range(len(weights)):
        input, strength = input + signals[i] * weights[i], strength + abs(weights[i])
    return reaches(input, tie_width(strength, 1, 8)) != (target > 0)


@in_place
def count_errors(signals: Array, offsets: Array, targets: Array, weights: Array) -> int:
    errors = 0
    for i in range(len(targets)):
        errors += _is_wrong(signals[i], offsets[i], targets[i], weights)
    return errors


@in_place
def perceptron_epoch(
    signals: Array,
    offsets: Array,
    targets: Array,
    order: Array,
    rate: float,
    weights: Array,
    pocket: Array,
    fewest: int,
) -> int:
    """After a mistake, Δw = rate × target × signal, with targets of ±1 (Rosenblatt 1958).

    The pocket keeps the weights that made the fewest errors (Gallant 1990); returns how many.
    Counting errors takes a pass over the examples, so a large set is counted less often.
    """
    mistakes, every = 0, 1 + len(order) // 256
    for i in order:
        if _is_wrong(signals[i], offsets[i], targets[i], weights):
            rows.add_vector(weights, rate * targets[i], signals[i])
            mistakes += 1
            if mistakes % every:
                continue
        elif i != order[-1]:
            continue
        errors = count_errors(signals, offsets, targets, weights)
        if errors < fewest:
            fewest = errors
            rows.copy(pocket, weights)
    return fewest


@in_place
def delta_epoch(
    signals: Array, offsets: Array, targets: Array, order: Array, rate: float, weights: Array
) -> float:
    """Δw = rate × (target − summed input) × signal (Widrow and Hoff 1960). Returns the mse."""
    total = 0.0
    for i in order:
        miss = targets[i] - offsets[i] - rows.dot(signals[i], weights)
        rows.add_vector(weights, rate * miss, signals[i])
        total += miss * miss
    return total / len(order)
