"""How many of its synapses can a memory lose, and still recall?

No synapse holds a pattern: each holds a little of all of them. We cut more and more, at random or
in order of strength, and recall from cues with 10% of their pixels flipped.
"""

import numpy as np

import neurosim as ns

load, enough = 0.05, 0.9
curves = ns.damage(300, "synapses", load=load, noise=0.1, repeats=4, seed=0)

print(f"The overlap stays above {enough} until this share of the synapses is cut:")
for first, curve in curves.curves.items():
    print(f"{first:>9} first: {curve.crossing(enough):.0%}")

cut = np.linspace(0, 1, 101)
limit = cut[ns.theory.one_step_overlap(load, kept=1 - cut) >= enough].max()
print(f"Theory, for random cuts: {limit:.0%}, since they act like a load of {load} / share kept.")
print("That counts only the first step. Later steps add errors, so it is an upper limit.")

figure = ns.plot(curves)
figure.axes[0].set_title("A memory can spare most synapses, but not its strongest")
figure.savefig("graceful_degradation.png")

# Try this:
# - Remove "neurons" in place of "synapses". Does it matter which go first?
# - Double the load. How much of the safety margin is left?
# - Store letters in a Hopfield of your own, and pass it in place of 300.
