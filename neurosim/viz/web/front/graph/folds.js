// The layers of a large network as boxes, with one arrow for all the synapses between two.

import { between } from "./camera.js";

export class Folds {
  constructor({ folds, bundles, corners }) {
    this.boxes = folds.map((fold) => ({ ...fold }));
    this.bundles = bundles;
    this.boxOf = new Map(this.boxes.flatMap((box) => box.ids.map((id) => [id, box])));
    this.foldable = this.boxes.filter((box) => box.foldable);
    const [[left, top], [right, bottom]] = corners;
    this.room = bundles.some(([from, to]) => to !== from + 1) ? 0.22 * (bottom - top) : 0;
    this.corners = [
      [left, top],
      [right, bottom + this.room],
    ]; // of the map, with the bowed arrows
  }

  shows(id) {
    return this.boxOf.get(id)?.open ?? true;
  }

  get anyClosed() {
    return this.boxes.some((box) => !box.open);
  }

  toggleAll() {
    const open = this.anyClosed;
    for (const box of this.foldable) box.open = open;
  }

  closedAt([x, y]) {
    return this.boxes.find(({ open, corners: [[left, top], [right, bottom]] }) => {
      return !open && left <= x && x <= right && top <= y && y <= bottom;
    });
  }

  /** Between neighbours an arrow is straight. Otherwise it bows below the boxes. */
  paintBundles(pen) {
    const { theme, camera } = pen;
    for (const [from, to, count] of this.bundles) {
      const [source, target] = [this.boxes[from], this.boxes[to]];
      if (source.open && target.open) continue;
      const path = to === from + 1 ? straight(source, target) : this.#bowed(from, to);
      const [[x, y], [u, v]] = path.slice(-2);
      const [angle, length] = [Math.atan2(v - y, u - x), (0.8 * theme.size) / camera.unit];
      const barb = (turn) => [
        u - length * Math.cos(angle + turn),
        v - length * Math.sin(angle + turn),
      ];
      const style = { stroke: theme.quiet, width: theme.size / 7 };
      pen.path(path, style);
      pen.path([barb(0.45), [u, v], barb(-0.45)], style);
      const [words, size] = [count.toLocaleString("en"), 0.85 * theme.size];
      if (path.length > 2) pen.words(words, path[path.length >> 1], { size });
      else {
        const upright = (u - x) * camera.unit > 0.62 * size * words.length;
        const side = upright ? [0, -1] : [1, 0];
        pen.words(words, [(x + u) / 2, y - 0.7 * length], { size, side, upright });
      }
    }
  }

  #bowed(from, to) {
    const foot = (k, share) => [
      between(...this.boxes[k].corners, share)[0],
      this.boxes[k].corners[1][1],
    ];
    const [start, end] = [foot(from, to > from ? 0.85 : 0.15), foot(to, to > from ? 0.4 : 0.6)];
    const reach = Math.abs(to - from) / (this.boxes.length - 1);
    const floor = this.corners[1][1] - this.room * (0.9 - reach) - (to > from ? this.room / 5 : 0);
    return Array.from({ length: 41 }, (_, k) => {
      const angle = (Math.PI * k) / 40;
      const [x, y] = between(start, end, (1 - Math.cos(angle)) / 2);
      return between([x, y], [x, floor], Math.sin(angle));
    });
  }

  /** A closed box has the colour of its neurons' mean state. */
  paintBoxes(pen, replay) {
    const { theme, camera } = pen;
    for (const { open, ids, corners, name } of this.boxes) {
      if (open) continue;
      const mean = ids.reduce((sum, id) => sum + replay.glow(id), 0) / ids.length;
      const [fill, colour] = theme.shade(replay.shading, mean);
      pen.box(corners, { fill, stroke: theme.ink, width: 1.5 });
      const [width, height] = [0, 1].map((k) => (corners[1][k] - corners[0][k]) * camera.unit);
      const words = `+ ${name}`;
      const size = Math.min(theme.size, 0.8 * width, (1.7 * height) / words.length);
      pen.words(words, between(...corners, 0.5), { size, colour, upright: false });
    }
  }
}

function straight({ corners: [[, top], [right, bottom]] }, { corners: [[left]] }) {
  const [start, end] = [right, left].map((x) => [x, (top + bottom) / 2]);
  return [between(start, end, 0.06), between(start, end, 0.94)];
}
