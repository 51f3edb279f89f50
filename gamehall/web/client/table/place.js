// A place, drawn by its shape.

/** @import { Place } from "../protocol.js" */
/** @import { Scene } from "./scene.js" */

import { BACK, faceOf, isCard, spokenText } from "../pieces/names.js";
import { Piece, Text } from "../pieces/piece.js";
import { useMost } from "../ui/hooks.js";
import { html } from "../vendor/preact.js";
import { Board, Sheet } from "./board.js";
import { Hand, inGroups } from "./hand.js";
import { arrowKeys } from "./keyboard.js";
import { classes, Cover, itemsOf, Lying, thingOf } from "./lying.js";
import { titleOf, towards, useScene } from "./scene.js";

/** The most backs drawn for a hand across the table. */
const MOST_BACKS = 13;
/** This many pieces stay in one line, and across the table are drawn larger. */
const FEW = 6;

/**
 * @param {{ place: Place, far?: boolean, extra?: string, children?: unknown }} props A far place
 *   is across the table, and small.
 */
export function PlaceView({ place, far = false, extra = "", children }) {
  const scene = useScene();
  const { name, owner, pieces, shape, label } = place;
  const look = lookOf(place, far, scene);
  const few = useMost(Math.max(pieces.length, place.slots)) <= FEW;
  const title = titleOf(scene, place);
  const caption = shape === "grid" && owner !== null ? title : label;
  const flags = {
    few,
    common: owner === null,
    owned: owner !== null,
    bare: !pieces.length && place.counted,
    asked: scene.offer?.concerns(name),
    tagged: Object.keys(place.tags).length > 0,
    wordy: look === "row" && !few && pieces.every(isPlaque),
  };
  const Look = { fan: Hand, backs: Backs, stack: Stack, grid: Board, sheet: Sheet }[look];
  const Laid = Look ?? (shape === "hand" ? Hand : Row);
  return html`<div
    class="place ${look === "sheet" ? "ledger" : look} ${classes(flags)} ${extra}"
    data-place=${name}
    style=${owner === null ? undefined : towards(scene, owner)}
    role="group"
    aria-label=${spokenText(title).replace(" 's ", "'s ")}
    onKeyDown=${arrowKeys}
  >
    <${Laid} place=${place} small=${far} fanned=${look === "fan"} />
    ${caption && html`<span class="label" aria-hidden="true"><${Text} text=${caption} /></span>`}
    <${Cover} thing=${{ place: name }} label=${spokenText(title)} />${children}
  </div>`;
}

/** @param {string} piece */
const isPlaque = (piece) => piece.length > 12 && !faceOf(piece);

/** @type {(place: Place, far: boolean, scene: Scene) => string} */
function lookOf(place, far, { offer }) {
  const { name, shape, seen, owner, pieces, counted } = place;
  const items = itemsOf(place);
  if (shape === "grid") return place.look === "sheet" ? "sheet" : "grid";
  if (!counted && !pieces.length && seen === "none") return "stack";
  if (shape === "stack") {
    const buried = items.filter(({ piece }) => piece !== pieces.at(-1) || piece === BACK);
    const sought = buried.some(
      (item) => item.at < items.length - 1 && offer?.invites(thingOf(place, item)),
    );
    return sought ? "row" : "stack";
  }
  if (shape !== "hand") return shape;
  if (far) {
    const hidden = seen !== "all" && items.every(({ piece }) => piece === BACK);
    return hidden && !offer?.concerns(name) ? "backs" : "row";
  }
  if (!pieces.length) return seen !== "all" || owner === null ? "fan" : "row";
  const cards = pieces.every(
    (each) => each === BACK || isCard(each) || faceOf(each)?.kind === "card",
  );
  return cards ? "fan" : "row";
}

/** @param {{ place: Place }} props */
function Backs({ place: { pieces } }) {
  const shown = pieces.slice(0, MOST_BACKS);
  const room = useMost(shown.length);
  return html`<div class="pieces" style=${{ "--room": room }}>
    ${shown.map(
      (_, at) =>
        html`<span
          class="piece"
          data-piece=${BACK}
          aria-hidden="true"
          style=${{ "--offset": at - (shown.length - 1) / 2 }}
          ><${Piece} piece=${BACK}
        /></span>`,
    )}
    ${room > 2 && html`<${Count} of=${pieces.length} />`}
  </div>`;
}

/** @param {{ place: Place, small: boolean }} props */
function Stack({ place, small }) {
  // Even a replay leaves a player's face-down pile so, or it would look like part of their hand.
  const turned = place.owner !== null && place.seen === "none" && !place.viewers.length;
  const items = itemsOf(turned ? { ...place, pieces: place.pieces.map(() => BACK) } : place);
  const uncounted = !place.counted && !items.length && place.seen === "none";
  const [top, ...below] = items.slice(-3).reverse();
  return html`<div class="pieces">
    ${(uncounted ? [{ piece: BACK, key: BACK }] : below.reverse()).map(
      ({ piece, key }) =>
        html`<span class="piece" key=${key} data-piece=${piece} aria-hidden="true"
          ><${Piece} piece=${piece} small=${small}
        /></span>`,
    )}
    ${top && html`<${Lying} key=${top.key} place=${place} item=${top} small=${small} />`}
    ${(top?.piece === BACK || items.length > 1) && html`<${Count} of=${place.heaps || items.length} />`}
  </div>`;
}

/** @param {{ place: Place, small: boolean }} props */
function Row({ place, small }) {
  const outlines = Math.max(0, place.slots - place.pieces.length);
  const items = inGroups(place, itemsOf(place));
  /** @param {number} [group] */
  const laid = (group) =>
    items
      .filter((item) => item.group === group)
      .map((item) => html`<${Lying} key=${item.key} place=${place} item=${item} small=${small} />`);
  return html`<div class="pieces">
    ${place.groups.map((_, group) => html`<span class="meld">${laid(group)}</span>`)} ${laid()}
    ${Array.from({ length: outlines }, () => html`<span class="slot"></span>`)}
  </div>`;
}

/** @param {{ of: number }} props */
const Count = ({ of }) => of > 0 && html`<span class="count">${of}</span>`;
