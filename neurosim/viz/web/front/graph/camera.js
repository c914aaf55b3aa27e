// Which part of the map is in sight, and what lies under the pointer.

import { clip } from "../elements.js";

export class Camera {
  constructor(canvas) {
    this.canvas = canvas;
    this.reset();
  }

  reset() {
    this.zoom = 1;
    this.shift = [0, 0]; // from the middle of the map, in its own units
  }

  /** Takes the measure of the canvas, so that at a zoom of 1 the whole map fits. */
  frame([[left, top], [right, bottom]], margin) {
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const [width, height] = this.size.map((side) => Math.max(1, side - 2 * margin));
    this.unit = this.zoom * Math.min(width / (right - left), height / (bottom - top), 14 * margin);
    this.middle = [(left + right) / 2 + this.shift[0], (top + bottom) / 2 + this.shift[1]];
  }

  toScreen([x, y]) {
    const { middle, unit, size } = this;
    return [(x - middle[0]) * unit + size[0] / 2, (y - middle[1]) * unit + size[1] / 2];
  }

  toMap(point) {
    return point.map(
      (value, axis) => (value - this.size[axis] / 2) / this.unit + this.middle[axis],
    );
  }

  pan(pixels) {
    this.shift = this.shift.map((value, axis) => value - pixels[axis] / this.unit);
  }

  /** The point of the screen that is given stays where it is. */
  magnify(factor, point = this.size.map((side) => side / 2)) {
    const zoom = clip(this.zoom * factor, 0.5, 200);
    const share = 1 - this.zoom / zoom;
    this.pan(point.map((value, axis) => (this.size[axis] / 2 - value) * share));
    this.zoom = zoom;
  }

  /** Brings a place into sight, if it is not. */
  reveal(place) {
    const point = this.toScreen(place);
    this.pan(point.map((value, axis) => clip(value, 20, this.size[axis] - 20) - value));
  }
}

export function distance([x, y], [u, v]) {
  return Math.hypot(x - u, y - v);
}

export function between([x, y], [u, v], share) {
  return [x + (u - x) * share, y + (v - y) * share];
}

export function distanceToPath(point, path) {
  const gaps = path.slice(1).map((end, k) => {
    const [x, y] = path[k];
    const along = (point[0] - x) * (end[0] - x) + (point[1] - y) * (end[1] - y);
    const share = clip(along / (distance(path[k], end) ** 2 || 1), 0, 1);
    return distance(point, between(path[k], end, share));
  });
  return Math.min(...gaps);
}

/** The item that costs least, if that is less than `limit`. */
export function cheapest(items, cost, limit = Infinity) {
  let [best, least] = [undefined, limit];
  for (const item of items) {
    const price = cost(item);
    if (price < least) [best, least] = [item, price];
  }
  return best;
}
