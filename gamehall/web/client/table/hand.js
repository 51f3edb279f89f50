// A hand: sorted, grouped as the game says, or in an order of our own.

/** @import { Place } from "../protocol.js" */
/** @import { Item } from "./lying.js" */

import { forShow } from "../pieces/names.js";
import { arrange } from "../session/answers.js";
import { useMedia, useMost } from "../ui/hooks.js";
import { html } from "../vendor/preact.js";
import { itemsOf, Lying, thingOf } from "./lying.js";
import { useScene } from "./scene.js";

/** On a narrow screen, this many cards in a line each show a finger's width. */
const FINGERS = 7;
/** The gap between groups, in steps from one card to the next. */
const GAP = 0.3;

/**
 * A place's pieces in their groups, and then the rest. A last group that leaves no rest is the
 * rest, in the game's own order.
 * @type {(place: Place, items: Item[]) => Item[]}
 */
export function inGroups({ groups }, items) {
  const loose = [...items];
  const grouped = groups.flatMap((pieces, group) =>
    pieces.flatMap((piece) => {
      const at = loose.findIndex((item) => item.piece === piece);
      return at < 0 ? [] : [{ ...loose.splice(at, 1)[0], group }];
    }),
  );
  const rest = loose.length ? -1 : groups.length - 1;
  return [
    ...grouped.map(({ group, ...item }) => (group === rest ? item : { ...item, group })),
    ...loose,
  ];
}

/**
 * @param {Place} place
 * @param {string[]} order Keys. Pieces that came later go at the end.
 */
function arranged(place, order = []) {
  const compare = forShow(place.pieces);
  const sorted = itemsOf(place).sort((a, b) => compare(a.piece, b.piece));
  /** @param {Item} item */
  const position = ({ key }) => (order.includes(key) ? order.indexOf(key) : order.length);
  return inGroups(place, sorted).sort((a, b) => position(a) - position(b));
}

/** @param {{ place: Place, fanned: boolean, small: boolean }} props */
export function Hand({ place, fanned, small }) {
  const { me, offer, orders } = useScene();
  const narrow = useMedia("(max-width: 519px)");
  const ours = me !== null && place.owner === me;
  const items = arranged(place, ours ? orders[place.name] : []);
  const lines = linesOf(
    items,
    narrow && ours ? (items.length > 14 ? 13 : FINGERS) : narrow ? 14 : 26,
  );
  const spans = lines.map((line) => stepsAlong(line).at(-1) ?? 0);
  const span = Math.max(0, ...spans);
  const room = useMost(span);
  const idle = !offer?.concerns(place.name);
  /** @type {(item: Item, to: number) => void} */
  const reorder = (item, to) => {
    const keys = items.filter((each) => each !== item).map(({ key }) => key);
    keys.splice(Math.max(0, to), 0, item.key);
    arrange(place.name, keys);
  };
  /** @param {KeyboardEvent} event */
  const shift = ({ key, shiftKey, target }) => {
    const by = shiftKey && ours && { ArrowLeft: -1, ArrowRight: 1 }[key];
    const from = items.findIndex(
      ({ at }) => `${at}` === /** @type {HTMLElement} */ (target).dataset.at,
    );
    if (!by || from < 0) return;
    reorder(items[from], from + by);
    // A button loses the focus when it is moved in the document.
    requestAnimationFrame(() => /** @type {HTMLElement} */ (target).focus());
  };
  return html`<div class="pieces" style=${{ "--span": span, "--room": room }} onKeyDown=${shift}>
    ${lines.flatMap((line, row) =>
      stepsAlong(line).map((steps, at) => {
        const item = line[at];
        return html`<${Lying}
          key=${item.key}
          place=${place}
          item=${item}
          small=${small}
          style=${fanned ? { "--offset": steps - spans[row] / 2, "--row": row } : undefined}
          stop=${idle ? item === items[0] : offer?.invites(thingOf(place, item)) || undefined}
          reorder=${ours ? (/** @type {number} */ to) => reorder(item, to) : undefined}
        />`;
      }),
    )}
  </div>`;
}

/**
 * As few lines as will do, of about the same length. Two lines part between groups if they can.
 * @type {(items: Item[], most: number) => Item[][]}
 */
function linesOf(items, most) {
  const count = Math.ceil(items.length / most);
  const across = Math.ceil(items.length / count);
  if (count === 2) {
    const cuts = [0, -1, 1, -2, 2]
      .map((by) => across + by)
      .filter((cut) => cut <= most && items.length - cut <= most);
    const cut = cuts.find((cut) => items[cut - 1].group !== items[cut].group) ?? across;
    return [items.slice(0, cut), items.slice(cut)];
  }
  return Array.from({ length: count }, (_, row) => items.slice(row * across, (row + 1) * across));
}

/**
 * How far along its line each piece lies.
 * @param {Item[]} line
 */
function stepsAlong(line) {
  let steps = -1;
  return line.map(({ group }, at) => (steps += at && group !== line[at - 1].group ? 1 + GAP : 1));
}
