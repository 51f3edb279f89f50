// Draws any piece, and a game's text with pieces in it.

import { html } from "../vendor/preact.js";
import { FacePiece } from "./faces.js";
import {
  BACK,
  cast,
  DRAWN,
  faceOf,
  isCard,
  isCell,
  isPebble,
  nameIn,
  spoken,
  SUIT_SIGNS,
  SUITS,
} from "./names.js";

/** @type {Record<string, string>} */
const MARKS = { X: "M24 24 76 76M76 24 24 76", O: "M50 21A29 29 0 1 0 50.01 21" };
const SIGN = /([♣♦♠♥])/;

/**
 * A picture and no more: whatever holds it gives it a name.
 * @param {{ piece: string, small?: boolean, game?: string }} props A small card shows only its
 *   index. `game` is whose images are meant.
 */
export function Piece({ piece, small = false, game = cast.game }) {
  if (piece === BACK) {
    return html`<svg class="card back" viewBox="0 0 100 140"><use href="#card-back" /></svg>`;
  }
  if (isCard(piece)) return html`<${Card} card=${piece} small=${small} />`;
  if (isPebble(piece)) return html`<span class="pebble ${piece}"></span>`;
  if (isCell(piece)) return html`<span class="cell"></span>`;
  if (Object.hasOwn(MARKS, piece)) {
    return html`<svg class="mark mark-${piece}" viewBox="0 0 100 100">
      <path d=${MARKS[piece]} pathLength="1" />
    </svg>`;
  }
  const face = faceOf(piece);
  return face ? html`<${FacePiece} face=${face} game=${game} />` : html`<${Tile} text=${piece} />`;
}

/** @param {{ card: string, small: boolean }} props */
function Card({ card, small }) {
  const [rank, suit] = card;
  if (!small) {
    return html`<svg class="card suit-${suit}" viewBox="0 0 100 140">
      <use href="#card-${card}" />
    </svg>`;
  }
  return html`<svg class="card small suit-${suit}" viewBox="0 0 32 48">
    <use href="#index-${rank}" x="10" y="5.5" />
    <use href="#suit-${suit}" transform="translate(16 36) scale(.8)" fill="currentColor" />
  </svg>`;
}

/**
 * A tile of pebbles and stars alone is a card with the pebbles in a ring; any other is a plaque.
 * @param {{ text: string }} props
 */
function Tile({ text }) {
  const parts = text.split(DRAWN);
  const pebbles = parts.filter((_, at) => at % 2);
  const stars = parts
    .filter((_, at) => at % 2 === 0)
    .join("")
    .replace(/\s/g, "");
  if (pebbles.length < 3 || !pebbles.every(isPebble) || !/^★*$/.test(stars)) {
    return html`<span class="tile"
      ><span><${Text} text=${text} /></span
    ></span>`;
  }
  return html`<span class="rosette">
    ${pebbles.map(
      (colour, at) =>
        html`<span
          class="pebble ${colour}"
          style=${{ "--turn": `${at / pebbles.length}turn` }}
        ></span>`,
    )}
    <span class="stars">${stars}</span>
  </span>`;
}

/**
 * Only for a game's words. What players type is never drawn with this.
 * @param {{ text: string }} props
 */
export const Text = ({ text }) =>
  text.split(DRAWN).map((part, at) => (at % 2 ? inline(part) : part.split(SIGN).map(word)));

/** @param {string} piece */
function inline(piece) {
  const name = nameIn(piece);
  if (name) return html`<bdi>${name}</bdi>`;
  return html`<span class="inline" role="img" aria-label=${spoken(piece)}
    ><${Piece} piece=${piece} small
  /></span>`;
}

/** @type {(text: string, at: number) => unknown} */
function word(text, at) {
  if (at % 2 === 0) return text;
  const suit = SUIT_SIGNS[text];
  return html`<svg
    class="sign suit-${suit}"
    viewBox="-16 -16 32 32"
    role="img"
    aria-label=${SUITS[suit]}
  >
    <use href="#suit-${suit}" />
  </svg>`;
}
