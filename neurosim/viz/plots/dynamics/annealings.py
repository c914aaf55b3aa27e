"""The figure for an `Annealing`: the energy of its runs, over the temperature."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosim.engine.thermal.annealing import Annealing
from neurosim.viz.canvas import chart, figure_of, legend, stack
from neurosim.viz.colours import INK, NEGATIVE
from neurosim.viz.plots.dynamics.traces import show_temperature
from neurosim.viz.plotting import plot

MAX_RUNS = 64  # that get a line
MAX_STEPS = 2000  # in the line of the temperature


@plot.register
def plot_annealing(annealing: Annealing, ax: Axes | None = None) -> Figure:
    energy, heat = stack(ax, [3, 1.2])
    sweeps = len(annealing.temperatures)
    times = np.append(annealing.times, sweeps)  # the last drop is the descent at T = 0
    runs = np.vstack([annealing.history, annealing.energies])
    if len(times) > 4:  # the random start lies so high that it would flatten all the rest
        times, runs = times[1:], runs[1:]
    others = np.delete(runs, annealing.best, axis=1)[:, :MAX_RUNS]
    faint = energy.plot(times, others, color=NEGATIVE, alpha=0.3, linewidth=0.7)
    [best] = energy.plot(times, runs[:, annealing.best], "o-", color=INK, markevery=[-1])
    best.set_gid("energy")
    entries = [(best, f"best run, ending at {annealing.energy:,.7g}".replace("-", "−"))]
    entries += [(line, "other runs") for line in faint[:1]]
    legend(energy, entries, loc="upper right", bbox_to_anchor=(1, 1), fontsize="medium")
    chart(energy, "energy")

    steps = np.append(np.arange(0, sweeps, 1 + sweeps // MAX_STEPS), sweeps)
    show_temperature(heat, steps, np.append(annealing.temperatures, 0)[steps])
    energy.sharex(heat)
    energy.tick_params(labelbottom=False)
    heat.set_xlabel("time (sweeps)", color=INK)
    return figure_of(energy)
