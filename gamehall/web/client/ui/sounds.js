import { state } from "../session/state.js";

/** The files that gamehall/web/sounds.py makes, and what we call them. */
export const SOUNDS = new Map(
  ["Chime", "Knock", "Cheer", "Groan", "Giggle", "Whistle"].map((name, at) => [
    `sound${at + 1}.wav`,
    name,
  ]),
);

/** @param {string} file */
export function playSound(file) {
  if (state.preferences.muted || !SOUNDS.has(file)) return;
  // A browser refuses until its user has touched the page, and then there is nothing to do.
  new Audio(`sounds/${file}`).play().catch(() => {});
}
