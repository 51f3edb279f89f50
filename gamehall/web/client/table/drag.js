// Dragging a piece: along our hand to arrange it, onto a place that is lit, or out to play it.

/** @import { Press } from "../protocol.js" */

import { currentOffer, press, throwIn } from "../session/answers.js";
import { meets } from "../session/offer.js";
import { promptChanged } from "./touch.js";

/** A press that strays by less than this is still a press. */
const SLACK = 10;

/**
 * @param {PointerEvent} down
 * @param {Press} thing
 * @param {((to: number) => void) | undefined} reorder Puts the piece at this position of our hand.
 */
export function drag(down, thing, reorder) {
  const piece = /** @type {HTMLElement} */ (down.currentTarget);
  const home = /** @type {HTMLElement} */ (piece.parentElement);
  if (down.button || !down.isPrimary) return;
  const stop = new AbortController();
  const { signal } = stop;
  let moving = false;

  /** @param {PointerEvent} event */
  function move({ x, y }) {
    if (!moving && Math.hypot(x - down.x, y - down.y) < SLACK) return;
    if (!moving && !reorder) lift(thing);
    moving = true;
    piece.dataset.dragged = "";
    piece.style.setProperty("--by", `${x - down.x}px ${y - down.y}px`);
  }

  /** @param {PointerEvent} event */
  function drop({ x, y, type }) {
    stop.abort();
    if (!moving) return;
    const under = document.elementsFromPoint(x, y).filter((each) => !piece.contains(each));
    const inside = under.includes(home);
    if (type === "pointerup") {
      swallowClick();
      if (inside && reorder) reorder(nearest(home, piece, x, y));
      else if (!promptChanged()) land(thing, under, inside);
    }
    delete piece.dataset.dragged;
  }

  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", drop, { signal });
  addEventListener("pointercancel", drop, { signal });
}

/**
 * Press a piece that can go on to somewhere, so that those places light up.
 * @param {Press} thing
 */
function lift(thing) {
  const offer = currentOffer();
  if (!offer || offer.picked.some((each) => meets(thing, each))) return;
  if (offer.after(thing)?.begun.some(({ rest }) => rest.length)) press(thing);
}

/** @type {(thing: Press, under: Element[], inside: boolean) => void} */
function land(thing, under, inside) {
  lift(thing);
  const offer = currentOffer();
  if (offer?.picked.length && offer.begun.some(({ rest }) => rest.length)) {
    const target = under.find((each) => each.matches(".piece, .cover"));
    const spot = target instanceof HTMLElement && target.dataset.thing;
    if (spot && offer.continues(JSON.parse(spot))) press(JSON.parse(spot));
  } else if (!inside && !under.some((each) => each.matches(".near"))) throwIn(thing);
}

/**
 * The position in a hand whose piece is nearest to a point.
 * @type {(home: Element, piece: HTMLElement, x: number, y: number) => number}
 */
function nearest(home, piece, x, y) {
  piece.style.setProperty("--by", "0 0");
  const pieces = [...home.querySelectorAll(":scope > .piece")];
  const covering = document
    .elementsFromPoint(x, y)
    .find((each) => each !== piece && pieces.includes(each));
  if (covering) return pieces.indexOf(covering);
  const distances = pieces.map((each) => {
    const { left, top, width, height } = each.getBoundingClientRect();
    return Math.hypot(left + width / 2 - x, top + height / 2 - y);
  });
  return distances.indexOf(Math.min(...distances));
}

/** A mouse's drag ends in a click, which must not also press the piece. */
function swallowClick() {
  /** @param {Event} event */
  const swallow = (event) => event.stopPropagation();
  addEventListener("click", swallow, true);
  setTimeout(() => removeEventListener("click", swallow, true));
}
