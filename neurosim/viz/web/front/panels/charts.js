// A chart beside the graph: curves or a raster of spikes, with the playhead across it.

import { element, figure, freshContext, write } from "../elements.js";
import { countUpTo } from "../replay.js";

export class Chart {
  constructor(data, replay, scrub) {
    Object.assign(this, { data, replay });
    this.readings = data.curves.map(() => element("output"));
    const keys = data.curves.map(({ name, colour }, k) => {
      const swatch = colour && element("i", { style: `background: ${colour}` });
      return element("span", {}, swatch, name && `${name} `, this.readings[k]);
    });
    this.canvas = element("canvas", { role: "img", ariaLabel: `${data.title} over time` });
    this.backdrop = element("canvas");
    const caption = element("figcaption", {}, element("b", {}, data.title), keys);
    this.root = element("figure", { className: data.raster ? "tall" : "" }, caption, this.canvas);
    this.start = Math.min(replay.start, ...data.curves.map((curve) => curve.times[0]));
    const tail = replay.isStepwise ? 0.5 : 0; // in which the last step's values can be seen
    this.span = replay.end + tail - this.start || 1;
    this.canvas.onpointerdown = this.canvas.onpointermove = ({ buttons, offsetX }) => {
      if (buttons === 1) scrub(this.start + ((offsetX - this.left) / this.width) * this.span);
    };
  }

  paint(theme) {
    const { canvas, replay, data } = this;
    const size = [canvas.clientWidth, canvas.clientHeight];
    if (theme !== this.theme || size.join() !== this.size?.join()) this.#prepare(theme, size);
    const context = freshContext(canvas);
    context.drawImage(this.backdrop, 0, 0, ...size);
    context.fillStyle = theme.accent;
    context.fillRect(this.#x(replay.time) - 1, 0, 2, this.top + this.height);
    for (const [k, { times, values, sampled }] of data.curves.entries()) {
      const value = values[Math.max(0, countUpTo(times, replay.time) - 1)];
      write(this.readings[k], `${sampled ? "≈ " : ""}${figure(value, data.curves[1] ? 2 : 4)}`);
    }
  }

  #x(time) {
    return this.left + ((time - this.start) / this.span) * this.width;
  }

  /** Paints what the playhead does not change. */
  #prepare(theme, size) {
    const { data, replay } = this;
    const em = 0.8 * theme.size;
    Object.assign(this, { theme, size, left: (data.raster ? 6 : 4) * em, top: 0.6 * em });
    [this.width, this.height] = [size[0] - this.left - 4, size[1] - 2.1 * em];
    const context = freshContext(this.backdrop, ...size);
    const values = data.curves.flatMap((curve) => curve.values).filter((value) => value !== null);
    const { names } = replay.map;
    const [low, high] = data.raster
      ? [0.5 - names.length, 0.5]
      : [Math.min(...values), Math.max(...values)];
    const some = names
      .map((name, id) => [-id, name])
      .filter((_, id) => id % Math.ceil(names.length / 12) === 0);
    const ends = [low, high].map((level) => [level, figure(level, Math.abs(level) < 0.1 ? 2 : 3)]);
    const y = (value) =>
      this.top + this.height * (high > low ? (high - value) / (high - low) : 0.5);

    Object.assign(context, { font: `${em}px ${theme.font}`, textBaseline: "middle" });
    context.textAlign = "right";
    for (const [level, words] of new Map(data.raster ? some : ends)) {
      context.fillStyle = theme.rule;
      context.fillRect(this.left, y(level), this.width, 1);
      context.fillStyle = theme.quiet;
      context.fillText(words, this.left - em / 2, y(level), this.left - em / 2);
    }
    const [origin, base] = [data.curves[0]?.times[0] ?? this.start, size[1] - 0.6 * em];
    const end = replay.isStepwise ? Math.ceil(replay.end) : replay.end;
    if (end > origin) context.fillText(figure(end, 3), this.#x(end) + 0.3 * em, base);
    context.textAlign = "center";
    context.fillText(figure(origin), this.#x(origin), base);
    if (end > origin) context.fillText(replay.unit, this.#x((origin + end) / 2), base);

    context.lineWidth = theme.size / 8;
    for (const { times, values, colour } of data.curves) {
      context.beginPath();
      for (const [k, value] of values.entries()) {
        context.lineTo(this.#x(k ? times[k] : this.start), y(value));
        context.lineTo(this.#x(times[k + 1] ?? this.start + this.span), y(value));
      }
      context.strokeStyle = colour ?? theme.ink;
      context.stroke();
    }
    if (!data.raster) return;
    const tick = Math.max(1.5, Math.min(em, this.height / names.length));
    context.fillStyle = theme.ink;
    for (const [event, id] of replay.events.neuron.entries()) {
      context.fillRect(this.#x(replay.at[event]) - 0.75, y(-id) - tick / 2, 1.5, tick);
    }
  }
}
