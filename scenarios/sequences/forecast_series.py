"""Can an LSTM forecast a series, and fill a gap in it?

It learns to predict each next value from the first 70%, and is tested on the rest. In a gap it is
fed its own predictions. The series is Mackey and Glass's, or one of your own:

    python forecast_series.py FILE [COLUMN [MISSING]]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import neurosim as ns

path, column, missing = [*sys.argv[1:], None, None, None][:3]
column = int(column) if column and column.isdecimal() else column
try:
    series = ns.read_series(path, column, missing=missing) if path else ns.mackey_glass(every=6)
except ns.NeurosimError as error:
    sys.exit(str(error))
PAST, GAP, split = 30, 40, int(0.7 * len(series))
mean, spread = np.nanmean(series[:split]), np.nanstd(series[:split])
scaled = (series - mean) / spread


def windows(values, width):
    """Every stretch of this width in which nothing is missing."""
    found = sliding_window_view(values, width) if len(values) >= width else []
    whole = [window for window in found if np.isfinite(window).all()]
    return np.array(whole) if whole else sys.exit(f"Each part needs {width} values in a row.")


past, future = windows(scaled[:split], PAST + 1), windows(scaled[split:], PAST + GAP)
net = ns.lstm(inputs=1, cells=16, outputs=1, seed=0)
X, Y = past[:, :-1, None], past[:, 1:, None]
ns.train(net, X, Y, epochs=1 + 40_000 // len(X), rate=0.02, schedule="cosine", seed=0)
line = np.linalg.lstsq(past[:, :-1], past[:, -1])[0]
models = {
    "LSTM": lambda known: ns.predict(net, known[:, :, None])[:, -1, 0],
    "linear": lambda known: known @ line,
    "same as before": lambda known: known[:, -1],
}

figure, ax = plt.subplots(figsize=(10, 4), layout="constrained")
ax.plot(future[0] * spread + mean, "o-", color="lightgrey", label="the truth")
print(f"Root mean square error  one step ahead  over a gap of {GAP}")
for name, model in models.items():
    filled = future.copy()
    for step in range(PAST, PAST + GAP):
        filled[:, step] = model(filled[:, step - PAST : step])
    squares = ((filled - future)[:, PAST:] * spread) ** 2
    print(f"{name:22}  {squares[:, 0].mean() ** 0.5:14.4f}  {squares.mean() ** 0.5:16.4f}")
    ax.plot(range(PAST - 1, PAST + GAP), filled[0, PAST - 1 :] * spread + mean, label=name)
print(f"Theory: a model that knows only the mean is off by {np.nanstd(series[split:]):.4f}.")

ax.axvspan(PAST - 0.5, PAST + GAP - 0.5, color="grey", alpha=0.08)
ax.set(title="A gap, filled by each model from its own predictions", xlabel="step", ylabel="value")
figure.legend(loc="outside right center", frameon=False)
figure.savefig("forecast_series.png")

# Try this:
# - Make the gap 200 steps long. Why must every model lose track of a chaotic series?
# - Add noise to the series. When does the linear model catch up?
# - Train a second network on the series reversed, and fill the gap from both ends.
