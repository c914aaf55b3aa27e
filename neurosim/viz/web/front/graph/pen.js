// Strokes, shapes and words on a canvas, given in the units of the map.

import { freshContext } from "../elements.js";

export class Pen {
  constructor(canvas, camera, theme) {
    this.context = freshContext(canvas, ...camera.size);
    Object.assign(this, { camera, theme });
  }

  /** Fills and outlines whatever `trace` adds to a new path. */
  shape(trace, { fill, stroke, width = 1, dashed = false }) {
    const { context } = this;
    context.beginPath();
    trace(context);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dashed ? [3 * width + 2, 1.5 * width + 2] : []);
      context.stroke();
    }
  }

  path(places, style) {
    this.shape((context) => {
      for (const place of places) context.lineTo(...this.camera.toScreen(place));
    }, style);
  }

  /** A circle or a square, whose radius is in pixels. */
  mark(place, radius, style, square = false) {
    const [x, y] = this.camera.toScreen(place);
    this.shape((context) => {
      if (square) context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
      else context.arc(x, y, radius, 0, 2 * Math.PI);
    }, style);
  }

  box(corners, style) {
    const [[left, top], [right, bottom]] = corners.map((place) => this.camera.toScreen(place));
    this.shape((context) => context.roundRect(left, top, right - left, bottom - top, 5), style);
  }

  /** `side` is the direction in which the words lead away from their place. */
  words(text, place, { size, side = [0, 0], colour, upright = true }) {
    const { context, theme } = this;
    const rows = text.split("\n");
    const top = ((side[1] - 1) * rows.length + 1) / 2;
    context.save();
    context.translate(...this.camera.toScreen(place));
    if (!upright) context.rotate(-Math.PI / 2);
    Object.assign(context, {
      font: `${size}px ${theme.font}`,
      textAlign: ["right", "center", "left"][side[0] + 1],
      textBaseline: "middle",
    });
    for (const [k, row] of rows.entries()) {
      const [y, width] = [(top + k) * 1.15 * size, context.measureText(row).width];
      // A backing, or a line behind a number could pass for a minus sign.
      context.fillStyle = colour ? "transparent" : `${theme.paper}e0`;
      context.fillRect(((side[0] - 1) * width) / 2 - 3, y - 0.55 * size, width + 6, 1.1 * size);
      context.fillStyle = colour ?? theme.ink;
      context.fillText(row, 0, y);
    }
    context.restore();
  }
}
