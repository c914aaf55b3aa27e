"""Can a network remember what comes next?

With symmetric synapses the energy only falls, so the state must come to rest. Here synapses are
delayed, and lead one way: from each letter to the next, and from the last to the first.
"""

import numpy as np

import neurosim as ns

word, beats = "BRAIN", 10
letters = ns.alphabet((16, 16), word)
cue = ns.add_noise(letters[0], 0.2, seed=0)

memory = ns.SequenceMemory(letters.shape, delay=3)
memory.store(letters)
playback = memory.play(cue, beats)
expected = [word[beat % len(word)] for beat in range(1, beats + 1)]
exact = sum(map(np.array_equal, playback.states, [letters[name] for name in expected]))
print(f"From a noisy {word[0]} it plays {' '.join(playback.names)}.")
print(f"Theory: {' '.join(expected)}. Of {beats} beats, {exact} are right in every pixel.")

still = ns.Hopfield(letters.shape)
still.store(letters)
result = still.recall(cue, seed=0)
print(f"With symmetric synapses, the same cue gives {result.finding}: {result.course}.")

ns.plot(playback).savefig("playing_a_sequence.png")

# Try this:
# - Start from the third letter, or from half of one: ns.occlude(letters[2], "left").
# - Store "NEURON". What goes wrong, and what would the network need to know?
# - Watch it: ns.animate(playback, "word.gif").
