// Starts the player in a notebook. Requests go to Python one at a time, and each brings a new view.

import { Player } from "./player.js";

/** Adds a request to the last one that waits, if the two are one stroke or one slide. */
function merged(last, action, values) {
  if (last?.action !== action) return false;
  if (action === "heat") last.with = values;
  else if (action === "paint" && last.with[1] === values[1]) last.with[0].push(...values[0]);
  else return false;
  return true;
}

export default {
  render({ model, el }) {
    const waiting = [];
    let asked = null;
    const sendNext = () => {
      asked = waiting.shift() ?? null;
      if (asked) model.send(asked);
    };
    const ask = (action, ...values) => {
      if (action === "run" && asked) return; // the player asks again in its next frame
      if (!merged(waiting.at(-1), action, values)) waiting.push({ action, with: values });
      if (!asked) sendNext();
    };
    const player = new Player(el, ask);
    const receive = (view) => {
      if (!view.map && !player.replay) return; // meant for another view of this widget
      const action = asked?.action;
      sendNext();
      player.load(view, action, asked !== null);
    };
    model.on("msg:custom", receive);
    ask("greet");
    return () => {
      model.off("msg:custom", receive);
      player.close();
    };
  },
};
