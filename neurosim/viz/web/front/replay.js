// A recorded run and a playhead in it. Everything here is looked up; nothing is simulated.

import { clip } from "./elements.js";

/** How many of some rising values are at most `limit`. */
export function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Replay {
  constructor(data) {
    Object.assign(this, data);
    this.at = this.events.at ?? this.events.time; // when each event is shown
    this.stageTimes = this.stages.map((stage) => stage.at);
    this.changesOf = this.map.names.map(() => []);
    for (const [event, id] of this.events.neuron.entries()) this.changesOf[id]?.push(event);
    this.seek(this.start);
  }

  /** `count` is the number of events that have happened, since several may share a time. */
  seek(time, count) {
    this.time = clip(time, this.start, this.end);
    this.count = count ?? countUpTo(this.at, this.time);
    this.stage = this.stageAt(this.time);
  }

  stageAt(time) {
    return this.stages[Math.max(0, countUpTo(this.stageTimes, time) - 1)];
  }

  /** Moves one event forward (1) or back (−1); in an edit history, one edit. */
  step(direction) {
    const count = this.count + direction;
    if (!this.at.length) {
      const next = this.stages[this.stages.indexOf(this.stage) + direction];
      this.seek(next?.at ?? direction * Infinity);
    } else if (count > this.at.length) this.seek(this.end);
    else if (count > 0) this.seek(this.at[count - 1], count);
    else this.seek(this.start, 0);
  }

  get isStepwise() {
    return this.isOrdered || this.ofEdits;
  }

  get finished() {
    return this.time >= this.end && this.count === this.at.length;
  }

  /** The time of the simulation. A flowing network's step is shown before it is due. */
  get clock() {
    if (this.ofEdits) return this.stage.at;
    if (!this.isOrdered) return this.time;
    return Math.max(Math.floor(this.time), this.events.time[this.count - 1] ?? -Infinity);
  }

  /** The index of a neuron's last change among the first `count` events, if it has one. */
  lastChange(id, count = this.count) {
    const changes = this.changesOf[id];
    return changes[countUpTo(changes, count - 1) - 1];
  }

  state(id, count = this.count) {
    const event = this.lastChange(id, count);
    return event === undefined ? this.first[id] : this.events.new[event];
  }

  /** What the colour of a neuron stands for. A spike has no length, so it is given an afterglow. */
  glow(id) {
    if (!this.hasSpikes) return this.state(id);
    const age = this.time - (this.at[this.lastChange(id)] ?? -Infinity);
    return Math.max(0, 1 - age / this.hop);
  }

  /** The state of `source` that an event heard through a synapse with this delay. */
  heard(source, delay, event) {
    const { time, input } = this.events;
    if (delay) return this.state(source, countUpTo(time, time[event] - delay + 1e-9));
    const last = this.lastChange(source, event);
    const together = this.hasEnergy && time[last] === time[event];
    return this.state(source, together && input[last] !== null ? last : event);
  }

  /** How far along a synapse each of a neuron's recent changes has come, from 0 to 1. */
  travelling(id, delay) {
    const duration = this.hasSpikes ? delay || this.hop / 4 : delay || this.hop;
    const [changes, shares] = [this.changesOf[id], []];
    for (let k = countUpTo(changes, this.count - 1) - 1; k >= 0 && shares.length < 8; k--) {
      const share = (this.time - this.at[changes[k]]) / duration;
      if (share > 0.999) break;
      if (share > 0.001) shares.push(share);
    }
    return shares;
  }

  /** The synapses into a neuron that are known here. */
  incoming(id, stage = this.stage) {
    const present = stage === this.stages.at(-1) ? (this.live?.synapses ?? []) : [];
    const rows = [...stage.lines.map((line) => line.synapse), ...stage.synapses, ...present];
    const found = new Map();
    for (const [source, target, weight, delay, paired] of rows) {
      if (target === id) found.set(source, { source, weight, delay, paired });
      else if (paired && source === id)
        found.set(target, { source: target, weight, delay, paired });
    }
    return [...found.values()];
  }

  /** Whether a neuron, given as [id], or a synapse, given as [source, target], is there now. */
  holds(part) {
    return part.length === 1 ? this.stage.ids.includes(part[0]) : Boolean(this.synapse(part));
  }

  synapse([source, target]) {
    return this.incoming(target).find((synapse) => synapse.source === source);
  }
}
