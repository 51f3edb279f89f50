// A place, drawn by its shape. Its pieces are buttons wherever they can be picked.

/** @import { Place, Prompt } from "../protocol.js" */

import { BACK, isCard, keysOf, pieceOf, sorted, spoken, spokenText } from "../pieces/names.js";
import { Piece, Text } from "../pieces/piece.js";
import { answer, pick } from "../session/answers.js";
import { useMedia } from "../ui/hooks.js";
import { html } from "../vendor/preact.js";
import { arrowKeys } from "./keyboard.js";
import { towards, useScene } from "./scene.js";

/** The most backs drawn for a hand across the table. */
const MOST_BACKS = 13;

/** @param {{ place: Place, far?: boolean }} props A far place is across the table, and small. */
export function PlaceView({ place, far = false }) {
  const scene = useScene();
  const { name, owner, pieces, label } = place;
  const look = lookOf(place, far, scene.prompt);
  const Look = { fan: Fan, backs: Backs, stack: Stack, row: Row, grid: Row, trick: Row }[look];
  const whose =
    owner === null ? "" : owner === scene.me ? "Your " : `${scene.seats[owner].name}'s `;
  const style = {
    "--columns": place.columns || 1,
    "--rows": Math.ceil(pieces.length / (place.columns || 1)),
    ...(owner === null ? {} : towards(scene, owner)),
  };
  return html`<div
    class="place ${look} ${owner === null ? "common" : "owned"} ${pieces.length ? "" : "bare"}"
    data-place=${name}
    style=${style}
    role="group"
    aria-label="${whose}${spokenText(label) || name.replace(/\.\d+$/, "")}"
    onKeyDown=${arrowKeys(place.columns)}
  >
    <div class="pieces"><${Look} place=${place} far=${far} /></div>
    ${label && html`<span class="label" aria-hidden="true"><${Text} text=${label} /></span>`}
  </div>`;
}

/**
 * @param {Place} place
 * @param {boolean} far
 * @param {Prompt | null} prompt
 */
function lookOf({ name, shape, seen, owner, pieces }, far, prompt) {
  if (shape === "stack") {
    const buried = prompt?.place === name && prompt.pieces.some((each) => each !== pieces.at(-1));
    return buried ? "row" : "stack";
  }
  if (shape !== "hand") return shape;
  if (far) return seen !== "all" && pieces.every((each) => each === BACK) ? "backs" : "row";
  if (!pieces.length) return seen !== "all" || owner === null ? "fan" : "row";
  return pieces.every((each) => each === BACK || isCard(each)) ? "fan" : "row";
}

/** @param {{ place: Place }} props */
function Fan({ place }) {
  const narrow = useMedia("(max-width: 599px)");
  const keys = keysOf(sorted(place.pieces));
  const rows = Math.ceil(keys.length / (narrow ? 14 : 26));
  const across = Math.ceil(keys.length / rows);
  return keys.map((key, at) => {
    const row = Math.floor(at / across);
    const count = Math.min(across, keys.length - row * across);
    const style = {
      "--offset": (at % across) - (count - 1) / 2,
      "--across": across,
      "--row": row,
    };
    return html`<${Lying} key=${key} id=${key} place=${place} style=${style} first=${at === 0} />`;
  });
}

/** @param {{ place: Place }} props */
function Backs({ place: { pieces } }) {
  const shown = pieces.slice(0, MOST_BACKS);
  return html`${shown.map(
      (_, at) =>
        html`<span
          class="piece"
          data-piece=${BACK}
          aria-hidden="true"
          style=${{ "--offset": at - (shown.length - 1) / 2 }}
          ><${Piece} piece=${BACK}
        /></span>`,
    )}<${Count} of=${pieces} />`;
}

/** @param {{ place: Place, far: boolean }} props */
function Stack({ place, far }) {
  const { prompt } = useScene();
  const verb = place.label.split(" ")[0];
  // "Draw a card" can also be chosen by pressing the "Draw pile".
  const choice = prompt?.choices.find((text) => verb && text.split(" ")[0] === verb);
  // Even a replay leaves a player's face-down pile so, or it would look like part of their hand.
  const turned = place.owner !== null && place.seen === "none";
  return html`${keysOf(place.pieces.slice(-3).map((piece) => (turned ? BACK : piece))).map(
      (key) => html`<${Lying} key=${key} id=${key} place=${place} small=${far} />`,
    )}
    ${choice && html`<button class="cover" aria-label=${spokenText(place.label)} onClick=${() => answer([choice])}></button>`}
    <${Count} of=${place.pieces} />`;
}

/** @param {{ place: Place, far: boolean }} props */
const Row = ({ place, far }) =>
  keysOf(place.shape === "hand" ? sorted(place.pieces) : place.pieces).map(
    (key, at) =>
      html`<${Lying}
        key=${place.shape === "grid" ? `${at} ${pieceOf(key)}` : key}
        id=${key}
        place=${place}
        small=${far}
      />`,
  );

/** @param {{ of: string[] }} props */
const Count = ({ of }) => of.length > 0 && html`<span class="count">${of.length}</span>`;

/**
 * One piece where it lies.
 * @param {{ id: string, place: Place, style?: object, small?: boolean, first?: boolean }} props
 *   `first` is where Tab stops in a hand with nothing to pick.
 */
function Lying({ id, place, style, small = false, first = false }) {
  const { view, me, prompt, picked, hint, received } = useScene();
  const piece = pieceOf(id);
  const ours = me !== null && place.owner === me && place.shape === "hand";
  const asked = prompt?.place === place.name;
  const legal = asked ? prompt.pieces.includes(piece) : prompt?.choices.includes(piece);
  const { last_trick: trick } = view;
  const takes =
    place.shape === "trick" && trick?.taker === place.owner && trick?.cards.includes(piece);
  const flags = {
    legal,
    illegal: asked && !legal,
    picked: (asked || (ours && !prompt)) && picked.includes(id),
    hinted: legal && hint.includes(piece),
    marked: place.marked.includes(piece) || (ours && received.includes(piece)) || takes,
  };
  const shared = {
    class: ["piece", ...Object.entries(flags).flatMap(([flag, on]) => (on ? [flag] : []))].join(
      " ",
    ),
    "data-piece": piece,
    "aria-label": [spoken(piece), flags.marked && "marked", flags.hinted && "suggested"]
      .filter(Boolean)
      .join(", "),
    style,
  };
  const picture = html`<${Piece} piece=${piece} small=${small} />`;
  if (!ours && !asked && !legal) return html`<span role="img" ...${shared}>${picture}</span>`;
  return html`<button
    ...${shared}
    aria-disabled=${!legal}
    aria-pressed=${asked && prompt.count > 1 ? flags.picked : undefined}
    tabindex=${legal || (first && !asked) ? 0 : -1}
    onClick=${() => pick(place, id)}
  >
    ${picture}
  </button>`;
}
