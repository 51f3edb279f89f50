// The deck, drawn once as SVG definitions on cards of 100 by 140. A suit's colour is inherited.

import { html } from "../vendor/preact.js";
import { COURTS } from "./courts.js";
import { RANKS } from "./names.js";

/** Each about 20 across, centred on the origin. */
const SUITS = {
  C: "M0-10.5a5 5 0 0 1 3.9 8.1A5 5 0 1 1 1 4.4Q1.2 8.5 4 10.5H-4Q-1.2 8.5-1 4.4A5 5 0 1 1-3.9-2.4 5 5 0 0 1 0-10.5Z",
  D: "M0-11Q3.8-4.8 8.6 0 3.8 4.8 0 11-3.8 4.8-8.6 0-3.8-4.8 0-11Z",
  H: "M0 10.5C-2.5 5.5-10 1-10-4.5A5.1 5.1 0 0 1 0-5.6 5.1 5.1 0 0 1 10-4.5C10 1 2.5 5.5 0 10.5Z",
  S: "M0-11C2.5-6 9.5-2.5 9.5 2.6A4.4 4.4 0 0 1 1 4.2Q1.2 8.5 4 10.5H-4Q-1.2 8.5-1 4.2A4.4 4.4 0 0 1-9.5 2.6C-9.5-2.5-2.5-6 0-11Z",
};

/**
 * Strokes of about 12 by 18, so that an index looks the same with any fonts installed.
 * @type {Record<string, string>}
 */
const INDICES = {
  2: "M.8 4.5C1-1.5 11.5-1.5 11.2 5 11 9.5 2 12.5.8 18H11.5",
  3: "M1.2 0H10.8L5 7C13.5 6.5 13.5 18.2 5.8 18.2Q2 18.2.6 15",
  4: "M9 18V0L0 13H12.5",
  5: "M10.5 0H2.3L1.4 8C6 4.8 11.6 7 11.6 12.3 11.6 19 3 20 .6 15.3",
  6: "M9.5 0C3 0 .6 6 .6 12.5A5.5 5.7 0 1 0 11.6 12.5 5.5 5.5 0 1 0 .6 12.5",
  7: "M.5 0H11.5Q5.5 8 4.3 18",
  8: "M6 8.2A4.6 4.2 0 1 1 6.01 8.2ZM6 8.2A5.5 5 0 1 0 6.01 8.2Z",
  9: "M2.5 18C9 18 11.4 12 11.4 5.5A5.5 5.7 0 1 0 .4 5.5 5.5 5.5 0 1 0 11.4 5.5",
  T: "M-1.5 0V18M4 5A4.7 5.2 0 0 1 13.4 5V13A4.7 5.2 0 0 1 4 13Z",
  J: "M5.5 0H12M9.5 0V13C9.5 19.8.8 19.8.8 13.5",
  Q: "M0 6A6 6.2 0 0 1 12 6V12A6 6.2 0 0 1 0 12ZM6.5 13 12.5 19.5",
  K: "M1 0V18M11.2 0 1 11.5M4.8 7.5 12 18",
  A: "M-.5 18 6 0 12.5 18M2 12.5H10",
};

/** @param {number[]} rows */
const pairs = (...rows) => rows.flatMap((y) => [-1, 1].map((side) => [50 + side * 15.5, y]));
/** @param {number[]} rows */
const singles = (...rows) => rows.map((y) => [50, y]);

/** @type {Record<string, number[][]>} */
const PIPS = {
  2: singles(31, 109),
  3: singles(31, 70, 109),
  4: pairs(31, 109),
  5: [...pairs(31, 109), ...singles(70)],
  6: pairs(31, 70, 109),
  7: [...pairs(31, 70, 109), ...singles(50.5)],
  8: [...pairs(31, 70, 109), ...singles(50.5, 89.5)],
  9: [...pairs(28, 56, 84, 112), ...singles(70)],
  T: [...pairs(28, 56, 84, 112), ...singles(42, 98)],
};

const UPSIDE_DOWN = "rotate(180 50 70)";

/** @type {(suit: string, x: number, y: number, scale: number) => unknown} */
const pip = (suit, x, y, scale) =>
  html`<use
    href="#suit-${suit}"
    transform="translate(${x} ${y}) scale(${y > 70 ? -scale : scale})"
  />`;

/** @type {(rank: string, suit: string) => unknown} */
function middle(rank, suit) {
  if (rank in PIPS)
    return PIPS[rank].map(([x, y]) => pip(suit, x, y, PIPS[rank].length > 8 ? 0.84 : 0.94));
  if (rank === "A") {
    return html`<g fill="none" stroke="#c9a24b">
        <circle cx="50" cy="70" r="29" stroke-width=".8" />
        <circle
          cx="50"
          cy="70"
          r="32"
          stroke-width="1.6"
          stroke-dasharray="0 4.02"
          stroke-linecap="round"
        />
      </g>
      ${pip(suit, 50, suit === "H" ? 70 : 69, 2)}`;
  }
  return html`<path
      d="M24 7H89Q93 7 93 11V91H80Q76 91 76 95V133H11Q7 133 7 129V49H20Q24 49 24 45Z"
      fill="#f7edd3"
      stroke="#c9a24b"
      stroke-width=".8"
    />
    <use href="#court-${rank}" /><use href="#court-${rank}" transform=${UPSIDE_DOWN} />
    <circle cx="50" cy="70" r="7.5" fill="#fffdf7" stroke="#c9a24b" stroke-width="1.5" />
    ${pip(suit, 50, 70, 0.46)}`;
}

/** @type {(rank: string, suit: string) => unknown} */
function face(rank, suit) {
  /** @param {string} [transform] */
  const corner = (transform) =>
    html`<g transform=${transform}>
      <use href="#index-${rank}" x="7" y="8" />${pip(suit, 13, 38.5, 0.74)}
    </g>`;
  return html`<g id="card-${rank}${suit}" fill="currentColor">
    ${middle(rank, suit)}${corner()}${corner(UPSIDE_DOWN)}
  </g>`;
}

export const Deck = () =>
  html`<svg class="deck" aria-hidden="true">
    <defs>
      ${Object.entries(SUITS).map(([suit, d]) => html`<path id="suit-${suit}" d=${d} />`)}
      ${RANKS.map(
        (rank) =>
          html`<path
            id="index-${rank}"
            d=${INDICES[rank]}
            fill="none"
            stroke="currentColor"
            stroke-width="3"
            stroke-linecap="round"
            stroke-linejoin="round"
          />`,
      )}
      ${Object.entries(COURTS).map(
        ([rank, figure]) =>
          html`<g
            id="court-${rank}"
            transform="translate(52 0)"
            stroke="#2a2233"
            stroke-width=".7"
            stroke-linejoin="round"
            stroke-linecap="round"
            >${figure}</g
          >`,
      )}
      ${Object.keys(SUITS).map((suit) => RANKS.map((rank) => face(rank, suit)))}
      <pattern id="lattice" width="10" height="14" x="5" patternUnits="userSpaceOnUse">
        <path
          d="M5 0 10 7 5 14 0 7Z"
          fill="none"
          stroke="#fff"
          stroke-opacity=".3"
          stroke-width=".8"
        />
      </pattern>
      <g id="card-back">
        <rect x="5" y="5" width="90" height="130" rx="5" fill="currentColor" />
        <rect x="10" y="10" width="80" height="120" rx="2" fill="url(#lattice)" stroke="#ecd08a" />
        <path
          d="M50 44 69 70 50 96 31 70Z"
          fill="currentColor"
          stroke="#ecd08a"
          stroke-width="1.5"
        />
        <path d="M50 56Q52 68 60 70 52 72 50 84 48 72 40 70 48 68 50 56Z" fill="#ecd08a" />
      </g>
    </defs>
  </svg>`;
