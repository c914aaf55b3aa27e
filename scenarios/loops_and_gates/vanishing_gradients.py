"""Why can an LSTM learn from an error 50 steps late, when a simple recurrent network cannot?

On its way back, the error is multiplied once for each step. In an Elman network the factor comes
from the recurrent weights and the slope of tanh. In a cell it is the keep gate, set near 1.
"""

import matplotlib.pyplot as plt
import numpy as np

import neurosim as ns

X, Y = ns.adding_problem(4000, length=100, seed=0)  # add two values, seen 50 steps ago or more
new_X, new_Y = ns.adding_problem(200, length=100, seed=1)
elman, lstm = ns.elman(2, 8, 1, seed=0), ns.lstm(2, 8, 1, seed=0)
lstm.groups["keep"].bias = bias = 5  # the cells start out keeping nearly everything
lstm.groups["write"].bias = -2  # and writing little, so that they do not fill up with noise
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.2), layout="constrained")

print("network  share of the gradient left after 50 steps  error after training")
for name, net in ("Elman", elman), ("LSTM", lstm):
    flow = ns.gradient_by_lag(net, new_X, new_Y, label=name)
    ns.plot(flow, ax=left)
    ns.train(net, X, Y, rate=0.02, epochs=4, batch_size=8, schedule="cosine", clip=1, seed=0)
    answers = ns.predict(net, new_X)[:, -1, 0]
    right.plot(new_Y, answers, ".", color=left.lines[-1].get_color())
    error = np.sqrt(np.mean((answers - new_Y) ** 2))
    print(f"{name:7}  {flow.size[50] / flow.size[0]:41.1e}  {error:20.3f}")

gate = 1 / (1 + np.exp(-bias))
print(f"Theory: keep gates of {gate:.3f} alone would leave {gate:.3f}^50 = {gate**50:.2f}.")
print("The paths through the other gates add to that.")
print(f"Always answering with the mean gives an error of {new_Y.std():.3f}.")

left.set_title("The gradient before training")
right.set(title="The answers after training", xlabel="wanted", ylabel="answered")
right.spines[["top", "right"]].set_visible(False)
figure.savefig("vanishing_gradients.png")

# Try this:
# - Start the keep gates at a bias of 0, and then of 2. Predict the slope first.
# - Multiply the Elman network's weights by 4. Does the gradient vanish now, or explode?
# - Shorten the sequences until the Elman network learns to add.
