// What the pointer and the keys do: pan, zoom, choose, paint, cut, and move the playhead.

import { between, cheapest, distance } from "./camera.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const KEYS = [
  ["Space", "play or pause"],
  ["Comma, dot", "one event back, on"],
  ["← ↑ → ↓", "choose a neuron"],
  ["+ − 0", "zoom in, out, or to fit"],
];

export function followPointer(player) {
  const { graph } = player;
  const { canvas, camera } = graph;
  const pointOf = (event) => [event.offsetX, event.offsetY];
  const isPainting = () => player.tool === "Paint" || player.tool === "Erase";
  let [first, last, dragged] = [null, null, false];

  canvas.onpointerdown = (event) => {
    if (event.button || !player.replay) return;
    canvas.setPointerCapture(event.pointerId);
    [first, last, dragged] = [pointOf(event), pointOf(event), false];
    if (isPainting()) stroke(player, first, first);
  };
  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    if (!first || !(dragged || distance(first, point) > 4)) return;
    if (isPainting()) stroke(player, last, point);
    else camera.pan([point[0] - last[0], point[1] - last[1]]);
    [last, dragged] = [point, true];
    player.redraw();
  };
  canvas.onpointerup = () => {
    if (first && !dragged && !isPainting()) click(player, camera.toMap(first));
  };
  canvas.onlostpointercapture = () => {
    first = null;
  };
  canvas.onwheel = (event) => {
    if (player.ask && !event.ctrlKey && !canvas.matches(":focus")) return; // a notebook scrolls
    event.preventDefault();
    camera.magnify(Math.exp(-event.deltaY / 400), pointOf(event));
    player.redraw();
  };
}

function stroke(player, from, to) {
  const { graph } = player;
  const [start, end] = [from, to].map((point) => graph.camera.toMap(point));
  const count = 1 + Math.ceil(2 * distance(start, end));
  const under = (_, k) => graph.neuronAt(between(start, end, (k + 1) / count), 0.71);
  const ids = new Set(Array.from({ length: count }, under).filter((id) => id !== undefined));
  if (ids.size) player.paint([...ids], player.tool === "Paint");
}

function click(player, place) {
  const { graph } = player;
  const [box, id] = [graph.folds.closedAt(place), graph.neuronAt(place)];
  if (box) box.open = true;
  else if (player.tool === "Cut") {
    const synapse = graph.synapseAt(place);
    if (synapse) player.ask("cut", synapse);
  } else player.select(id === undefined ? graph.synapseAt(place) : [id]);
  player.redraw();
}

export function followKeys(player) {
  const { graph, root } = player;
  const anywhere = {
    " ": () => player.toggle(),
    ".": () => player.step(1),
    ",": () => player.step(-1),
    Home: () => player.scrub(-Infinity),
    End: () => player.scrub(Infinity),
    "+": () => graph.camera.magnify(1.4),
    "=": () => graph.camera.magnify(1.4),
    "-": () => graph.camera.magnify(1 / 1.4),
    0: () => graph.camera.reset(),
    Escape: () => player.select(undefined),
  };
  root.dataset.lmSuppressShortcuts = true; // JupyterLab's
  root.onkeydown = (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || !player.replay) return;
    event.stopPropagation(); // a notebook has uses of its own for these keys
    const [onControl, part] = [target !== root && target !== graph.canvas, player.selection];
    if (target.matches("select, [type=number]")) return;
    if (onControl && (key.length > 1 || (key === " " && target.type !== "range"))) return;
    if (key in ARROWS) walk(player, ARROWS[key]);
    else if (key in anywhere) anywhere[key]();
    else if (key === "Enter" && player.replay.live && part?.length === 1) {
      player.paint(part, player.replay.glow(part[0]) <= 0);
    } else if (key === "Delete" && player.replay.live && part) player.ask("cut", part);
    else return;
    event.preventDefault();
    player.redraw();
  };
}

/** Chooses the nearest neuron in a direction, or the first if none was chosen. */
function walk(player, [right, down]) {
  const { graph, selection } = player;
  const { places } = player.replay.map;
  const detour = (id) => {
    const [x, y] = places[id].map((value, axis) => value - places[selection.at(-1)][axis]);
    const ahead = x * right + y * down;
    return ahead > 0.01 ? ahead + 2 * Math.abs(x * down - y * right) : Infinity;
  };
  const id = selection ? cheapest(graph.neurons, detour) : graph.neurons[0];
  if (id === undefined) return;
  player.select([id]);
  graph.camera.reveal(places[id]);
}
