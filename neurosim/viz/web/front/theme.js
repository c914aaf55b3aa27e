// Light or dark: the style sheet's colours and type, for what is painted on a canvas.

import { clip } from "./elements.js";

/** Goes by the nearest background, whichever notebook it is, or else by the browser's setting. */
export function isDarkAround(host) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  for (let node = host; node; node = node.parentElement ?? node.getRootNode().host) {
    context.fillStyle = getComputedStyle(node).backgroundColor; // in any of CSS's notations
    context.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    if (alpha > 128) return red + green + blue < 384;
  }
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

export function readTheme(root) {
  const style = getComputedStyle(root);
  const [ink, paper, quiet, rule, accent] = ["ink", "paper", "quiet", "rule", "accent"].map(
    (name) => style.getPropertyValue(`--${name}`).trim(),
  );
  const dark = root.classList.contains("dark");

  /** A state's colour, and one for words on it. An active neuron is the one that stands out. */
  function shade({ low, high, colours }, value) {
    const share = clip((value - low) / (high - low), 0, 1);
    const depth = dark ? 1 - share : share;
    const words = depth > 0.5 ? colours[0] : colours.at(-1);
    return [colours[Math.round(depth * (colours.length - 1))], words];
  }

  const [size, font] = [Number.parseFloat(style.fontSize), style.fontFamily];
  return { ink, paper, quiet, rule, accent, size, font, shade };
}
