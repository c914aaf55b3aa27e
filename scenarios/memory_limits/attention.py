"""What has a transformer's attention to do with associative memory?

For patterns X of equal length, one step of a dense memory gives softmax(β cue Xᵀ) X. That is
attention, with the cue as the query, and the patterns as both keys and values (Ramsauer and others
2021). If torch is installed, its own attention is the check.
"""

import importlib.util

import numpy as np

import neurosim as ns

letters = ns.alphabet(16, "EFBPOQ")
X = np.reshape(letters, (len(letters), -1))
cue = ns.add_noise(letters["E"], 0.2, seed=0)
usual = X.shape[1] ** -0.5  # a transformer's β


def attention(query, beta):
    if importlib.util.find_spec("torch"):
        import torch

        query, keys = torch.tensor(query[None]), torch.tensor(X)
        found = torch.nn.functional.scaled_dot_product_attention(query, keys, keys, scale=beta)
        return found[0].numpy(), "torch"
    scores = np.exp(beta * (X @ query - (X @ query).max()))
    return scores / scores.sum() @ X, "the formula"


pictures = {"cue": cue}
for beta in (usual / 8, usual, 8 * usual):
    memory = ns.DenseMemory(letters.shape, beta)
    memory.store(letters)
    result = memory.recall(cue, limit=1)
    expected, source = attention(cue.ravel(), beta)
    gap = np.abs(result.state.ravel() - expected).max()
    print(f"β = {beta:.4f}: E gets {result.shares[0]:.0%}; {source} differs by {gap:.0e}.")
    pictures[f"β = {beta:.3g}"] = result.state

ns.plot(ns.Pictures(list(pictures.values()), pictures)).savefig("attention.png")

# Try this:
# - Let the memory take 20 steps. Which β ends in one letter, and which in a blend?
# - Double the first pattern, X[0] *= 2, and store X. Why do the two now differ?
