"""The table that a plan hands to the flowing kernel. This file needs no compiler."""

import numpy as np

# What a step does. Forward walks them in order, and backprop in reverse.
(
    BIAS,  # start some neurons' inputs at their biases
    DENSE,  # add a rectangle of a weight matrix
    PAIRS,  # add one-to-one synapses
    LISTED,  # add any synapses, from a list
    TERM,  # one synapse each onto neurons that do not sum
    COMBINE,  # add the combination, such as the product, of the TERM steps just before
    ACTIVATE,
    THRESHOLD,  # of two-level neurons
    HOLD,  # put clamped neurons back to their states
    SOFTMAX,  # over listed neurons
    SQUARED,  # the losses, over listed outputs
    BINARY,
    CATEGORICAL,
) = range(13)

GAP = 64  # between the rows that COMBINE works in; any nearer, and its loops do not vectorise
NO_LOSS, MSE, CROSS_ENTROPY = range(3)

STEP = np.dtype(
    [
        (name, "i8")
        for name in (
            "action",
            "target",  # the first of `targets` neighbouring neurons, or of that many listed ones
            "targets",
            "source",
            "sources",
            "synapse",  # the first synapse
            "stride",  # from one source's synapses to the next one's; for a TERM, which it is
            "delay",
            "kind",  # the model; for THRESHOLD, the low state; for a loss, which loss it is part of
            "learns",  # whether any of its weights or biases is free to change
            "passes",  # whether any of its sources has a use for an error
        )
    ]
)

# One piece of work for the descent kernel: some examples of an epoch, over some of their steps.
JOB = np.dtype([(name, "i8") for name in ("first", "width", "start", "steps", "updates")])
SGD, MOMENTUM, ADAM = range(3)
