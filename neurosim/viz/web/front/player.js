// The player: it puts the parts together, and moves the playhead.

import { button, element, write } from "./elements.js";
import { followKeys, followPointer } from "./graph/gestures.js";
import { Graph } from "./graph/graph.js";
import { Chart } from "./panels/charts.js";
import { Toolbar, Transport } from "./panels/controls.js";
import { Inspector } from "./panels/inspector.js";
import { legendOf } from "./panels/legend.js";
import { Replay } from "./replay.js";
import { isDarkAround, readTheme } from "./theme.js";

const LOOKAHEAD = 0.25; // seconds of play that a live view asks Python for at once

export class Player {
  playing = false;
  tool = "Inspect";
  selection = undefined; // [id] for a neuron, [source, target] for a synapse

  /** `ask(action, ...values)` reaches Python. A page has none. */
  constructor(host, ask) {
    this.ask = ask;
    this.graph = new Graph();
    this.inspector = new Inspector(this);
    this.transport = new Transport(this);
    this.toolbar = new Toolbar(this);
    this.title = element("h1");
    this.status = element("p", { className: "status", role: "status" });
    this.legend = element("div", { className: "legend" });
    this.shelf = element("div", { className: "charts" });
    const picture = element("div", { className: "picture" }, this.graph.canvas, this.legend);
    const side = element("aside", {}, this.inspector.root, this.shelf);
    this.root = element(
      "div",
      { className: "neurosim", tabIndex: -1, player: this },
      element("header", {}, element("div", {}, this.title, this.status), this.#viewButtons()),
      this.toolbar.root,
      element("div", { className: "middle" }, picture, side),
      this.transport.root,
    );
    host.append(this.root);
    followPointer(this);
    followKeys(this);
    this.watcher = new ResizeObserver(() => {
      this.#restyle(this.chosenDark ?? isDarkAround(host));
    });
    this.watcher.observe(this.graph.canvas);
  }

  /** Shows new data. In a live view it answers `action`, and `busy` says that more is to come. */
  load(data, action, busy = false) {
    const before = this.replay;
    if (data.live) this.scenery = data.map ? { map: data.map, stages: data.stages } : this.scenery;
    const replay = new Replay({ ...this.scenery, ...data });
    this.replay = replay;
    if (data.live) {
      const goesOn = this.playing && before?.live && ["run", "heat", "look"].includes(action);
      if (!before?.live) this.playing = false;
      replay.seek(goesOn || (action === "look" && !before.finished) ? before.time : replay.end);
      if (action === "step" && !data.live.message) this.#selectLatest();
      if (action !== "look") this.message = data.live.message;
    } else [this.playing, this.tool, this.message] = [Boolean(data.interlude), "Inspect", ""];
    if (!busy) this.graph.wet.clear();
    this.graph.load(replay);
    this.toolbar.load(data, busy);
    this.charts = replay.charts.map((chart) => new Chart(chart, replay, (t) => this.scrub(t)));
    this.shelf.replaceChildren(...this.charts.map((chart) => chart.root));
    write(this.title, replay.title);
    this.redraw();
  }

  toggle() {
    const { replay } = this;
    this.playing = !this.playing;
    if (replay.live) {
      replay.live.resting = false;
      if (!this.playing) replay.seek(replay.end); // which is where Python stands
    } else if (this.playing && replay.finished) replay.seek(replay.start);
    this.redraw();
  }

  step(direction) {
    this.playing = false;
    if (this.replay.live && this.replay.finished && direction > 0) this.ask("step");
    else {
      this.replay.step(direction);
      this.#selectLatest();
    }
    this.redraw();
  }

  scrub(time) {
    this.playing = false;
    this.replay.seek(time);
    this.redraw();
  }

  select(part) {
    this.selection = part;
    if (part && this.replay.live) this.ask("look", part.at(-1));
    this.redraw();
  }

  paint(ids, on) {
    const { high, low } = this.replay.shading;
    for (const id of ids) this.graph.wet.set(id, on ? high : low);
    this.ask("paint", ids, on);
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame((now) => {
      this.frame = undefined;
      if (!this.replay || !this.theme) return;
      if (this.playing) this.#advance(Math.min(0.25, (now - (this.lastFrame ?? now)) / 1000));
      this.lastFrame = this.playing ? now : undefined;
      this.#draw();
      if (this.playing) this.redraw();
    });
  }

  close() {
    this.playing = false;
    this.watcher.disconnect();
  }

  #advance(seconds) {
    const { replay } = this;
    const pace = replay.pace * this.transport.speed.value;
    replay.seek(replay.time + pace * seconds);
    if (!replay.live || replay.live.resting) this.playing = !replay.finished;
    else if (replay.end - replay.time < (pace * LOOKAHEAD) / 2) this.ask("run", pace * LOOKAHEAD);
  }

  #draw() {
    const { replay, theme, graph } = this;
    const explained = [replay.stage, theme, replay.shading.low, replay.shading.high];
    if (explained.some((part, k) => part !== this.explained?.[k])) {
      this.explained = explained;
      this.legend.replaceChildren(...legendOf(replay, theme));
    }
    write(this.status, (replay.finished && this.message) || replay.stage.caption);
    write(this.unfold, graph.folds.anyClosed ? "Open all" : "Fold all");
    this.unfold.hidden = !graph.folds.foldable.length;
    this.lines.ariaPressed = graph.showsLines;
    graph.canvas.dataset.tool = this.tool;
    for (const part of [this.transport, this.toolbar, this.inspector]) part.update();
    graph.paint(theme, this.selection);
    for (const chart of this.charts) chart.paint(theme);
  }

  #selectLatest() {
    const { events, count } = this.replay;
    if (count) this.select([events.neuron[count - 1]]);
  }

  #restyle(dark) {
    this.root.classList.toggle("dark", dark);
    this.theme = readTheme(this.root);
    this.redraw();
  }

  #viewButtons() {
    const { graph } = this;
    this.unfold = button("Open all", () => graph.folds.toggleAll());
    this.lines = button("Synapses", () => {
      graph.showsLines = !graph.showsLines;
    });
    const fit = button("Fit", () => graph.camera.reset(), "Show the whole network (0)");
    const lamp = button("Light/dark", () => {
      this.chosenDark = !this.root.classList.contains("dark");
      this.#restyle(this.chosenDark);
    });
    const onclick = () => this.redraw();
    return element("span", { className: "view", onclick }, this.unfold, this.lines, fit, lamp);
  }
}
