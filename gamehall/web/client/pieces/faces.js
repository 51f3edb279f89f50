// Dice, discs, and a game's own tiles and cards.

/** @import { Face } from "./names.js" */

import { state } from "../session/state.js";
import { Icon } from "../ui/icons.js";
import { html } from "../vendor/preact.js";

/** Which of nine points, read like a page, each number fills. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

/** @param {string} game An image cannot be fetched with our key, so this stands for it. */
const stampOf = (game) => state.games.find(({ name }) => name === game)?.stamp;

/** @param {{ face: Face, game: string }} props */
export function FacePiece({ face: { kind, colour, big, small, pips, image, crown }, game }) {
  if (kind === "die") return html`<span class="die ${colour}">${pips.map(dots)}</span>`;
  if (kind === "disc") {
    return html`<span class="disc ${colour}">${crown && html`<${Icon} name="crown" />`}</span>`;
  }
  const card = kind === "card";
  const shape = card ? "card" : pips.length > 1 ? "domino" : longest(big) > 3 ? "wide" : "square";
  return html`<span class="own ${shape} ${colour}">
    ${card && big.length < 3 && html`<span class="corner">${big}</span>`}
    ${colour && html`<span class="figure"></span>`}
    ${image && html`<img src="art/${game}/${encodeURIComponent(image)}?stamp=${stampOf(game)}" alt="" draggable=${false} />`}
    ${big && html`<span class="big" style=${{ "--letters": longest(big) }}>${big}</span>`}
    ${pips.length > 0 && html`<span class="halves">${pips.map(dots)}</span>`}
    ${small && html`<span class="little" style=${{ "--letters": longest(small) }}>${small}</span>`}
  </span>`;
}

/**
 * How many letters must fit across a piece. A long text is shared among three lines.
 * @param {string} text
 */
export const longest = (text) =>
  Math.max(text.length / 3, ...text.split(/\s/).map((word) => [...word].length));

/** @param {number} count */
const dots = (count) =>
  html`<svg class="dots" viewBox="-2 -2 4 4">
    ${
      count in PIPS
        ? [...PIPS[count]].map(
            (at) => html`<circle cx=${(+at % 3) - 1} cy=${Math.floor(+at / 3) - 1} r=".38" />`,
          )
        : html`<text y=".7">${count}</text>`
    }
  </svg>`;
