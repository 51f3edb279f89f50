// One piece where it lies, and anything else on the table that can be pressed.

/** @import { Place, Press } from "../protocol.js" */
/** @import { Scene } from "./scene.js" */

import { BACK, cellName, isCell, keysOf, spoken, spokenText } from "../pieces/names.js";
import { Piece, Text } from "../pieces/piece.js";
import { press } from "../session/answers.js";
import { meets } from "../session/offer.js";
import { html } from "../vendor/preact.js";
import { drag } from "./drag.js";
import { useScene } from "./scene.js";
import { unsure } from "./touch.js";

/**
 * @typedef {object} Item A piece of a place.
 * @property {string} piece As we see it.
 * @property {number} at Its position, as the server counts.
 * @property {string} key The same for as long as it stays.
 * @property {number} [group] Which of the place's groups it is in.
 */

/**
 * @param {Place} place
 * @returns {Item[]}
 */
export function itemsOf({ pieces, shown }) {
  const faces = pieces.map((piece, at) => (piece === BACK ? (shown[at] ?? BACK) : piece));
  return keysOf(faces).map((key, at) => ({ piece: faces[at], at, key }));
}

/** @type {(place: Place, item: Item) => Press} */
export const thingOf = ({ name, columns }, { piece, at }) =>
  columns ? { place: name, piece, at, column: at % columns } : { place: name, piece, at };

/** @type {(flags: Record<string, unknown>) => string} */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((flag) => flags[flag])
    .join(" ");

/**
 * How a thing stands to the question.
 * @type {(scene: Scene, thing: Press) => { legal: boolean, picked: boolean, hinted: boolean }}
 */
function standing({ offer, picked, hint }, thing) {
  const ways = hint.length ? offer?.ways.filter(({ choice }) => choice === hint[0]) : [];
  return {
    legal: !!offer?.invites(thing),
    picked: picked.some((each) => meets(thing, each)),
    hinted:
      !!(offer?.picks(thing) && hint.includes(thing.piece ?? "")) ||
      !!ways?.some(({ presses }) => presses.some((each) => meets(thing, each))),
  };
}

/**
 * @typedef {object} LyingProps
 * @property {Place} place
 * @property {Item} item
 * @property {object} [style]
 * @property {string} [extra] More classes.
 * @property {boolean} [small]
 * @property {boolean} [stop] Whether Tab stops here. Unless told, it does at what is legal.
 * @property {(to: number) => void} [reorder] Given for a hand that we may arrange.
 * @property {string} [label] What a screen reader says, if not the piece's name.
 * @property {unknown} [children] Drawn instead of the piece.
 */

/** @param {LyingProps} props */
export function Lying({ place, item, style, extra = "", small, stop, reorder, label, children }) {
  const scene = useScene();
  const { view, me, offer, picked, received } = scene;
  const { piece, at, group } = item;
  const thing = thingOf(place, item);
  const board = place.shape === "grid";
  const ours = me !== null && place.owner === me && place.shape === "hand";
  const asked = !!offer?.concerns(place.name);
  const trick = place.shape === "trick" && view.last_trick;
  const takes = trick && trick.taker === place.owner && trick.cards.includes(piece);
  const stands = standing(scene, thing);
  const usable = asked && (stands.legal || stands.picked || !!offer?.starts(thing));
  const flags = {
    ...stands,
    [`grouped colour-${(group ?? 0) % 6}`]: group !== undefined,
    illegal: asked && !usable,
    marked:
      place.marked.includes(piece) ||
      (place.lit.includes(at) && !(offer?.several && offer.picks(thing))) ||
      takes ||
      (ours && received.includes(piece)),
    shown: place.pieces[at] !== BACK && Object.values(place.shown).includes(piece),
    movable: reorder || (usable && !children && !isCell(piece) && place.look !== "holes"),
  };
  const tag = place.tags[at];
  const preview = asked && offer?.preview(thing);
  const turn = offer?.prompt.ordered && picked.findIndex((each) => meets(thing, each)) + 1;
  const height = (place.under[at]?.length ?? 0) + 1;
  const words = [
    label ?? spoken(piece) + (board && !isCell(piece) ? ` on ${cellName(place, at)}` : ""),
    height > 1 && `${height} high`,
    group !== undefined && `in group ${group + 1}`,
    tag && spokenText(tag),
    preview && spokenText(preview),
    turn && `number ${turn}`,
    flags.shown && "shown to all",
    flags.marked && "marked",
    flags.hinted && "suggested",
  ];
  const shared = {
    class: `piece ${classes(flags)} ${extra}`,
    "data-piece": piece,
    "data-at": at,
    "aria-label": words.filter(Boolean).join(", "),
    style,
  };
  const picture = html`${children || html`<${Piece} piece=${piece} small=${small} />`}
  ${tag && html`<span class="tag"><${Text} text=${tag} /></span>`}
  ${preview && html`<span class="preview"><${Text} text=${preview} /></span>`}
  ${(turn || height > 1) && html`<span class="count">${turn || height}</span>`}`;
  // A board's cells are always buttons, so that the arrow keys can read it between turns.
  if (!ours && !asked && !(board && me !== null && !children)) {
    return html`<span role="img" ...${shared}>${picture}</span>`;
  }
  return html`<button
    ...${shared}
    data-thing=${JSON.stringify(thing)}
    aria-disabled=${!usable}
    aria-pressed=${usable && (offer?.several || flags.picked) ? flags.picked : undefined}
    tabindex=${(stop ?? usable) ? 0 : -1}
    onClick=${(/** @type {MouseEvent} */ event) => press(thing, unsure(event))}
    onPointerDown=${flags.movable ? (/** @type {PointerEvent} */ down) => drag(down, thing, reorder) : undefined}
  >
    ${picture}
  </button>`;
}

/**
 * Lies over a whole place or seat while that can be pressed.
 * @param {{ thing: Press, label: string }} props
 */
export function Cover({ thing, label }) {
  const scene = useScene();
  const { offer } = scene;
  const flags = standing(scene, thing);
  if (!offer || !(flags.legal || flags.picked || offer.starts(thing))) return null;
  const preview = offer.preview(thing);
  const words = [label, preview && spokenText(preview), flags.hinted && "suggested"];
  return html`<button
    class="cover ${classes(flags)}"
    data-thing=${JSON.stringify(thing)}
    aria-label=${words.filter(Boolean).join(", ")}
    aria-pressed=${flags.picked || undefined}
    onClick=${(/** @type {MouseEvent} */ event) => press(thing, unsure(event))}
  >
    ${preview && html`<span class="preview"><${Text} text=${preview} /></span>`}
  </button>`;
}
