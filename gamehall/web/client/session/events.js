// The events that concern us, and going to our table when a round of one starts.

/** @import { EventInfo } from "../protocol.js" */

import { playSound } from "../ui/sounds.js";
import { recall, remember } from "./memory.js";
import { linkTo } from "./route.js";
import { state, update } from "./state.js";

const MOST_REMEMBERED = 50;

/** How far the server's clock is ahead of this device's, in milliseconds. */
let ahead = 0;

/** @param {number} time The server's, in seconds. It is given on the scale of `Date.now()`. */
export const deadlineOf = (time) => time * 1000 - ahead;

/** @param {EventInfo} event The round makes each call a new address. */
export const playLink = ({ id, round }) => `${linkTo("play", id)}&round=${round}`;

/** @returns {Record<string, number>} By event, the last round to which this browser was taken. */
const answered = () => /** @type {Record<string, number>} */ (recall("rounds"));

/** An event whose round has started without us. */
export const calling = () =>
  state.events.find(
    ({ id, kind, you, round }) => kind === "tables" && you === "play" && answered()[id] !== round,
  );

/** @param {{ now: number } & ({ event: EventInfo } | { events: EventInfo[] })} message */
export function hearOfEvents(message) {
  const before = calling();
  ahead = message.now * 1000 - Date.now();
  update({ events: "events" in message ? message.events : withNews(message.event) });
  if (calling() && !before && !onShow()) playSound("sound1.wav");
  answerCall();
}

/** @param {EventInfo} event */
function withNews(event) {
  const { events } = state;
  if (events.some(({ id }) => id === event.id))
    return events.map((each) => (each.id === event.id ? event : each));
  return event.you === "out" && !state.member?.organiser ? events : [event, ...events];
}

/** A projector must not show its owner's cards to the room. */
const onShow = () => state.route.page === "projector";

/**
 * Only once a round, so that one can leave the table; and not from a tab that is out of sight,
 * which would take the seat from another device.
 */
export function answerCall() {
  const event = calling();
  if (!event || document.hidden || onShow()) return;
  const { route, entering, sitting } = state;
  const table = sitting?.seat === null ? null : sitting?.room?.table;
  const coming = entering && route.page === "play" && route.id;
  const busy = coming || (table?.state === "playing" && table.event);
  const elsewhere = state.events.find(({ id }) => id === busy && id !== event.id);
  if (elsewhere?.kind === "tables" && elsewhere.you === "play") return;
  const others = Object.entries(answered()).slice(-MOST_REMEMBERED);
  remember("rounds", { ...Object.fromEntries(others), [event.id]: event.round });
  if (busy !== event.id) location.assign(playLink(event));
}
