"""Does a memory that is filled too full fade gently, or fail all at once?

We store more and more random patterns by Hebb's rule, start the network in one of them, and see how
much of it is left. Each pattern adds crosstalk, and each wrong pixel then makes others go wrong.
"""

import neurosim as ns

sizes, loads = [100, 300, 1000], [k / 100 for k in range(4, 31, 2)]
curves = ns.capacity(sizes, loads, "hebb", repeats=4, cues=20, seed=0)

print("   N  half are lost at load  from 80% recalled to 20%")
for size, recalled in curves.of("recalled").items():
    width = recalled.crossing(0.2) - recalled.crossing(0.8)
    print(f"{size:>4}  {recalled.crossing(0.5):21.3f}  {width:24.3f}")
print(f"Theory: as N grows, the load nears {ns.theory.CRITICAL_LOAD} and the width nears 0.")

errors = curves.of("one_step_error")[str(sizes[-1])]
k = loads.index(0.14)
print(f"At load {loads[k]}, the first step gets {errors.mean[k]:.2%} of pixels wrong.", end=" ")
print(f"Theory: {ns.theory.one_step_error(loads[k]):.2%}.")

figure = ns.plot(curves)
figure.axes[0].set_title("The larger the memory, the steeper its fall", pad=20)
figure.savefig("capacity_cliff.png")

# Try this:
# - Add a size of 2,000, with n_jobs=-1. Plot the loads against 1/√N: where does the line lead?
# - Plot curves.showing("exact"). Why does a larger network do worse by that measure?
# - Give noise=0.2. Does the cliff move?
