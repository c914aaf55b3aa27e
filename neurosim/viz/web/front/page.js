// Starts the player in a page of its own, on the replay that the page carries gzipped.

import { Player } from "./player.js";

const packed = Uint8Array.from(atob(document.body.dataset.replay), (byte) => byte.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const player = new Player(document.body);
player.load(await new Response(unpacked).json());
player.root.focus();
