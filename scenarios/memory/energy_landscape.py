"""We store three patterns. How many valleys does that dig?

Sixteen neurons have 65,536 states, few enough to follow every one of them downhill.
"""

import numpy as np

import neurosim as ns

rows, columns = np.indices((4, 4))
shapes = {"top": rows < 2, "left": columns < 2, "checks": (rows + columns) % 2 == 0}
patterns = ns.Patterns(list(shapes.values()), names=shapes)
memory = ns.Hopfield(patterns.shape)
memory.store(patterns, "hebb")
landscape = ns.landscape(memory)

valleys = {}
for attractor, basin in landscape.basins.items():
    verdict = memory.recall(attractor, seed=0).verdict
    valleys.setdefault(verdict, []).append((landscape.nodes[attractor]["energy"], len(basin)))

print("kind      valleys  mean energy  share of all states")
for verdict, found in valleys.items():
    energies, sizes = np.transpose(found)
    share = sizes.sum() / len(landscape)
    print(f"{verdict:8}  {len(found):7}  {energies.mean():11.2f}  {share:19.0%}")
print(f"{len(patterns)} patterns dug {len(landscape.basins)} valleys.")
print("Theory, for three unrelated patterns: 3, their 3 inverses, and 8 votes sign(±a ± b ± c).")

ns.plot(landscape).savefig("energy_landscape.png")

# Try this:
# - Add "diagonal": rows == columns. Is every pattern still at the bottom of a valley?
# - Set memory.neurons.bias = 0.1 * patterns["top"].ravel(). What becomes of the inverses?
# - The landscape is a networkx graph. How long is the longest way down, nx.dag_longest_path?
