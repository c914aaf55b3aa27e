// The rows of controls: the transport under the graph, and the tools of a live view above it.

import { button, element, figure, write } from "../elements.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16];
const TOOLS = ["Inspect", "Paint", "Erase", "Cut"];

export class Transport {
  constructor(player) {
    this.player = player;
    this.play = button("Play", () => player.toggle(), "Space");
    this.play.className = "main";
    this.slider = element("input", { type: "range", ariaLabel: "Time" });
    this.slider.oninput = () => player.scrub(this.slider.valueAsNumber);
    this.clock = element("output", { className: "clock", ariaLive: "off" });
    const options = SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1));
    this.speed = element("select", { ariaLabel: "Speed" }, options);
    const back = button("Back", () => player.step(-1), "One event back (,)");
    const step = button("Step", () => player.step(1), "One event on (.)");
    this.root = element("footer", {}, this.play, back, step, this.slider, this.clock, this.speed);
  }

  update() {
    const { replay, playing } = this.player;
    const { start, end, ofEdits, clock, live } = replay;
    this.root.hidden = !live && start === end && !replay.at.length;
    const whole = replay.isStepwise;
    const range = { max: whole ? Math.ceil(end) : end, step: whole && !playing ? 1 : "any" };
    Object.assign(this.slider, { min: start, ...range, value: replay.time });
    write(this.play, playing ? "Pause" : live ? "Run" : "Play");
    if (ofEdits) write(this.clock, `edit ${clock} of ${end}`);
    else if (whole) write(this.clock, clock === start ? "start" : `step ${figure(clock)}`);
    else write(this.clock, `${clock.toFixed(2)} ${replay.unit}`);
  }
}

export class Toolbar {
  constructor(player) {
    this.player = player;
    this.tools = TOOLS.map((name) =>
      button(name, () => {
        player.tool = name;
        player.redraw();
      }),
    );
    this.slider = element("input", { type: "range", min: 0, ariaLabel: "Temperature" });
    this.slider.oninput = () => player.ask("heat", this.slider.valueAsNumber);
    this.degrees = element("output");
    this.heat = element("label", {}, "Temperature", this.slider, this.degrees);
    this.buttons = element("span", { className: "buttons" });
    const tools = element("span", { className: "tools" }, this.tools);
    this.live = element("span", { className: "live" }, tools, this.buttons, this.heat);
    this.back = button("Back to the live network", () => player.ask("greet"));
    this.root = element("nav", { hidden: true }, this.live, this.back);
  }

  load({ live, interlude }, busy) {
    this.root.hidden = !live && !interlude;
    this.back.hidden = !interlude;
    this.live.hidden = !live;
    if (!live) return;
    if (this.buttons.textContent !== live.buttons.join("")) {
      const press = (label) => button(label, () => this.player.ask("press", label));
      this.buttons.replaceChildren(...live.buttons.map(press));
    }
    this.heat.hidden = !live.heat;
    if (!live.heat) return;
    const { value, most } = live.heat;
    if (!busy) Object.assign(this.slider, { max: most, step: most / 100, value });
    write(this.degrees, figure(value, 3));
  }

  update() {
    for (const tool of this.tools) tool.ariaPressed = tool.textContent === this.player.tool;
  }
}
