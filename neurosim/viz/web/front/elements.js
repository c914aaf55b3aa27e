// Making elements, and writing numbers. Text only ever goes in as text, never as markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function button(words, onclick, title = "") {
  return element("button", { type: "button", onclick, title }, words);
}

/** Changes an element's text only if it differs, which spares the layout and screen readers. */
export function write(target, words) {
  if (target.textContent !== words) target.textContent = words;
}

export function figure(value, digits = 4) {
  if (value === null) return "–";
  const rounded = Math.abs(value) >= 10 ** digits ? Math.round(value) : +value.toPrecision(digits);
  const tiny = rounded !== 0 && Math.abs(rounded) < 1e-3;
  return (tiny ? rounded.toExponential(1) : String(rounded)).replaceAll("-", "−");
}

/** A canvas's context, sharp and cleared, that draws in CSS pixels. */
export function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const ratio = window.devicePixelRatio;
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * ratio)));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

export function clip(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
