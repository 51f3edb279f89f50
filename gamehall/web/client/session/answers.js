// Turns presses into answers.

/** @import { Press } from "../protocol.js" */

import { ask } from "./hall.js";
import { keepSeat } from "./memory.js";
import { meets, Offer } from "./offer.js";
import { state, tell, update, updateSitting } from "./state.js";

/** @param {string[]} pieces The pieces picked, or the one choice. */
export function answer(pieces) {
  const { prompt, answered } = state.sitting ?? {};
  if (prompt && !answered && ask({ type: "answer", prompt: prompt.id, answer: pieces })) {
    updateSitting({ answered: true, received: [] });
    if (!state.toast?.notice) update({ toast: null });
  }
}

/** What we may do now, if we are asked anything. */
export function currentOffer() {
  const { prompt, view, answered, picked = [] } = state.sitting ?? {};
  return prompt && view && !answered ? new Offer(prompt, view, picked) : null;
}

/**
 * @param {Press} thing
 * @param {boolean} unsure A finger may have meant its neighbour, so an answer takes a second press.
 */
export function press(thing, unsure = false) {
  const offer = currentOffer();
  const { answered, room, seat } = state.sitting ?? {};
  if (seat != null && room?.table.seats[seat].status === "standin") return ask({ type: "back" });
  if (!offer) return answered || tell("It is not your turn");
  const { prompt, picked, settled } = offer;
  if (settled && meets(thing, picked[picked.length - 1])) return answer(settled);
  const next = offer.after(thing);
  if (!next) {
    if (offer.picks(thing)) return tell(`Pick only ${offer.most}: put one back first`);
    const near = offer.concerns(thing.place ?? "");
    return tell(near ? prompt.why || "That may not be picked now" : prompt.text);
  }
  updateSitting({ picked: next.picked });
  if (next.settled && !(unsure && next.picked.length === 1)) answer(next.settled);
}

/**
 * A piece is dragged out onto the table, which also presses the one button that it leads to.
 * @param {Press} thing
 */
export function throwIn(thing) {
  if (!currentOffer()?.picked.some((each) => meets(thing, each))) press(thing);
  const offer = currentOffer();
  if (!offer || offer.several || offer.begun.some(({ rest }) => rest.length)) return;
  const [only, other] = offer.endings.filter(({ answer }) => answer);
  if (only?.answer && !other && meets(thing, offer.picked[0])) answer(only.answer);
}

/**
 * Our own order of a hand, which the server never hears of. With no keys, it is sorted again.
 * @type {(place: string, keys: string[]) => void}
 */
export function arrange(place, keys) {
  if (!state.sitting) return;
  const orders = { ...state.sitting.orders, [place]: keys };
  keepSeat(state.sitting.code, { orders });
  updateSitting({ orders });
}
