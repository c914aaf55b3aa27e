"""How many more patterns can the same synapses hold, if they are set by a better rule?

Hebb's rule adds each pattern blindly. Storkey's allows for what is stored already. The perceptron
rule practises until every pixel holds, and the projection rule solves for the weights outright.
"""

import neurosim as ns

size, noise, loads = 150, 0.05, [k / 100 for k in range(5, 90, 5)]
theory = {  # the load up to which patterns are held when there is no noise
    "hebb": "0.138, with a few wrong pixels",
    "storkey": "between Hebb's and the projection rule's",
    "perceptron": "2 at best, with no basins left",
    "projection": "1, with no basins left",
}
curves = ns.capacity(size, loads, theory, repeats=3, noise=noise, cues=15, seed=0).showing("exact")

print(f"The load at which half the cues, with {noise:.0%} flipped, are still recalled exactly:")
print("rule        load  theory, for cues with no noise")
limits = {rule: curves[rule].crossing(0.5) for rule in theory}
for rule, limit in limits.items():
    print(f"{rule:10}  {limit:.2f}  {theory[rule]}")
best = max(limits, key=limits.get)
print(f"The {best} rule holds {limits[best] / limits['hebb']:.1f} times as many as Hebb's.")

figure = ns.plot(curves)
figure.axes[0].set_title("The same synapses hold more under a better rule", pad=20)
figure.savefig("four_rules.png")

# Try this:
# - Use no noise, and loads up to 0.95. What good is a pattern that is stable but has no basin?
# - Use 20% noise. Does the order of the rules change?
# - Which of these rules could a synapse follow, knowing only its own two neurons?
