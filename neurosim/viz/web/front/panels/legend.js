// What the marks in the graph mean, and what has been left out of it.

import { element, figure } from "../elements.js";

export function legendOf(replay, theme) {
  const { stage, map, shading, first, notes } = replay;
  const { hues } = map;
  const entry = (className, colour, words) => {
    return element("span", {}, element("i", { className, style: `color: ${colour}` }), words);
  };
  const state = (level, words) => {
    const beyond = shading.clipped && level ? (level > 0 ? "≥ " : "≤ ") : "";
    return entry(
      "disc",
      theme.shade(shading, level)[0],
      words ?? `state ${beyond}${figure(level, 3)}`,
    );
  };
  const states = replay.hasSpikes ? [state(1, "spike")] : [state(shading.high), state(shading.low)];
  const anyLine = (test) =>
    stage.lines.some(({ synapse: [, , weight, delay] }) => test(weight, delay));
  const isUnknown = (id) => stage.kinds[id] === "sign" && first[id] === 0;
  const entries = [
    ...(replay.ofEdits ? [] : states),
    replay.hasEnergy && stage.ids.some(isUnknown) && entry("disc", hues.unknown, "unknown"),
    anyLine((weight) => weight > 0) && entry("line", hues.positive, "positive weight"),
    anyLine((weight) => weight < 0) && entry("line", hues.negative, "negative weight"),
    anyLine((_, delay) => delay > 0) && entry("line dashed", theme.quiet, "delayed"),
    stage.kinds.includes("input") && entry("square", theme.ink, "input"),
    stage.outputs.length && entry("ring double", theme.ink, "output"),
    stage.clamped.length && entry("ring", hues.clamped, "clamped"),
  ];
  const folded = map.folds.length && "Click a layer to open it. An arrow counts its synapses.";
  const remarks = [folded, stage.note, ...notes].filter(Boolean).join(" ");
  return [element("p", {}, entries), element("p", { className: "quiet" }, remarks)];
}
