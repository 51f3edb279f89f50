// The upper half of each court card, from back to front. The figure's axis is x = 0, and its
// waist y = 70.

import { html } from "../vendor/preact.js";

const ROBE = "var(--robe)";
const TRIM = "var(--trim)";
const GOLD = "#e9b943";
const SKIN = "#fde7cf";
const WHITE = "#fffdf7";
const INK = "#2a2233";
const LINE = "none";

/** @typedef {[fill: string, path: string]} Shape */

/** @type {(fill: string, x: number, y: number, r: number) => Shape} */
const dot = (fill, x, y, r) => [
  fill,
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0 ${r} ${r} 0 1 0 ${-2 * r} 0Z`,
];

/** @type {Shape[]} */
const SHOULDERS = [
  [ROBE, "M-36 70C-35 58-25 52-10 49H10C24 52 31 58 32 70Z"],
  [GOLD, "M-27 55.5Q-21 62-22 70H-26Q-25 63-30 58ZM24 55Q19 62 20 70H24Q23 63 27 57.5Z"],
];

/** @type {Shape[]} */
const FACE = [
  [SKIN, "M-9 26H9V35Q8.5 44.5 0 46-8.5 44.5-9 35Z"],
  [LINE, "M-7 30.5Q-4.5 29-2 30.3M7 30.5Q4.5 29 2 30.3M.3 32 1.7 37.3H-.6"],
  dot(INK, -4.2, 33, 0.75),
  dot(INK, 4.4, 33, 0.75),
];

/** @type {Shape[]} */
const KING = [
  ...SHOULDERS,
  [TRIM, "M-12 50H12L9 70H-9Z"],
  [WHITE, "M-21 52-11 47Q-10 60-4 70H-14Q-19 62-21 52ZM20 52 11 47Q10 60 4 70H13Q18 62 20 52Z"],
  [
    INK,
    "M-16 53l.7 2h-1.4ZM-13.5 59l.7 2h-1.4ZM-11.5 65l.7 2h-1.4ZM15.5 53l.7 2h-1.4ZM13 59l.7 2h-1.4ZM11 65l.7 2h-1.4Z",
  ],
  ["#d9d5d0", "M-11 25C-15 32-12 38-16 42Q-17 49-9 47H9Q17 49 16 42C12 38 15 32 11 25Z"],
  ...FACE,
  ["#eeeae4", "M-9 36Q-11 51 0 57 11 51 9 36Q7 42 0 41-7 42-9 36Z"],
  [WHITE, "M0 38.5Q-4 38-7.5 42.5-2 43 0 40.5 2 43 7.5 42.5 4 38 0 38.5Z"],
  [LINE, "M-1.8 44H1.8M-4 46Q-4 50-2 52M4 46Q4 50 2 52M0 47V53"],
  [ROBE, "M-11 22Q-11 13 0 13T11 22Z"],
  [GOLD, "M-11 26-15 14-6.5 20 0 11.5 6.5 20 15 14 11 26Z"],
  [GOLD, "M-11.5 23.5H11.5V27H-11.5Z"],
  dot(WHITE, -15, 13.5, 1.6),
  dot(WHITE, 15, 13.5, 1.6),
  dot(WHITE, 0, 11, 1.6),
  dot(ROBE, 0, 20, 1.5),
  ["#dfe6ec", "M27 11 30 17V51H24V17Z"],
  [LINE, "M27 18V50"],
  [GOLD, "M19.5 50.5H34.5V53.5H28.5V65H25.5V53.5H19.5Z"],
  [SKIN, "M23.5 55.5H29Q32 58.5 29 62H23.5Q22 58.5 23.5 55.5Z"],
];

/** @type {Shape[]} */
const QUEEN = [
  [TRIM, "M-10 22Q-20 30-20 54H20Q20 30 10 22Z"],
  ...SHOULDERS,
  ["#c9803a", "M-10 24C-17 32-11 39-16 46Q-18 54-9 55H9Q18 54 16 46C11 39 17 32 10 24Z"],
  [TRIM, "M-13 54H13L8 70H-8Z"],
  [WHITE, "M-19 51-12 48 0 58 12 48 19 51Q14 62 0 64-14 62-19 51Z"],
  [SKIN, "M-3.8 43V48L-11 51Q-7 59 0 59T11 51L3.8 48V43Z"],
  ...FACE,
  ["#c9803a", "M0 25Q-3 29-9.5 30L-10 24H10L9.5 30Q3 29 0 25Z"],
  ["#d0343f", "M-2.2 40.7Q0 39.6 2.2 40.7 0 43-2.2 40.7Z"],
  [LINE, "M-5 49Q0 56 5 49"],
  dot(GOLD, 0, 54, 1.7),
  dot(GOLD, -9.8, 39, 1.3),
  dot(GOLD, 9.8, 39, 1.3),
  [
    GOLD,
    "M-10 24.5-13 16Q-8 21-6.5 14.5-3 20 0 12 3 20 6.5 14.5 8 21 13 16L10 24.5Q0 22.5-10 24.5Z",
  ],
  dot(WHITE, -13, 15.5, 1.3),
  dot(WHITE, -6.5, 14, 1.3),
  dot(WHITE, 0, 11.5, 1.5),
  dot(WHITE, 6.5, 14, 1.3),
  dot(WHITE, 13, 15.5, 1.3),
  [LINE, "M29 34Q30 48 25 62"],
  ["#4f8f58", "M28.7 48Q30 41 36 41 35 48 28.7 48ZM29 44Q23 44 22.5 38 28 39 29 44Z"],
  ...[0, 1, 2, 3, 4].map((n) =>
    dot("#d0343f", 29 + 4 * Math.sin(n * 1.257), 29 - 4 * Math.cos(n * 1.257), 3),
  ),
  dot(GOLD, 29, 29, 2.2),
  [SKIN, "M23 55.5H28.5Q31 58.5 28 62H22.5Q21 58.5 23 55.5Z"],
];

/** @type {Shape[]} */
const JACK = [
  ...SHOULDERS,
  [TRIM, "M-14 50H14L11 70H-11Z"],
  [GOLD, "M-19 51.5-14 50 14 66 13 70H10Z"],
  [GOLD, "M-10 25C-14 31-12 37-14.5 41Q-14 47-7 45H7Q14 47 14.5 41C12 37 14 31 10 25Z"],
  [SKIN, "M-4 43H4V51H-4Z"],
  [WHITE, "M-5 46 0 51 5 46 13 50 7 56 0 51-7 56-13 50Z"],
  ...FACE,
  [LINE, "M-2.6 40.7Q0 42.2 2.8 40.4"],
  [WHITE, "M-4 20Q-10 9-24 11-21 20-8 23Z"],
  [LINE, "M-8 20Q-13 14-20 13"],
  [ROBE, "M-11 25Q-16 16-2 14 14 12 18 19 18 23 11 25Z"],
  [TRIM, "M-11.5 23.5Q0 21 11.5 23.5L11 27.5Q0 25-11 27.5Z"],
  dot(GOLD, -7, 22, 2.2),
  ["#9a6535", "M26 22H28.4V69H26Z"],
  [
    "#dfe6ec",
    "M27.2 10 30 19 28.4 23Q33 24 36 20 39 28 36 35 33 30 28.4 31H26L21 27 26 23 24.4 19Z",
  ],
  [SKIN, "M24 55.5H29.5Q32.5 58.5 29.5 62H24Q22.5 58.5 24 55.5Z"],
];

/** @param {Shape[]} shapes */
const draw = (shapes) => shapes.map(([fill, d]) => html`<path fill=${fill} d=${d} />`);

export const COURTS = { K: draw(KING), Q: draw(QUEEN), J: draw(JACK) };
