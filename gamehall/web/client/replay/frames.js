// A finished game as a list of positions, each with a name.

/** @import { Event, View } from "../protocol.js" */
/** @import { Line } from "../session/state.js" */
/** @import { Export } from "./replay.js" */

import { BACK, spokenText } from "../pieces/names.js";
import { emptyView, fold } from "../session/fold.js";
import { capitalised } from "../ui/words.js";

/** How many of the game's sayings a position remembers. */
const RECALLED = 12;

/**
 * @typedef {object} Frame The table after a step at which something happened.
 * @property {number} step How many steps have been made.
 * @property {number | null} seat Whose step it was.
 * @property {Event[]} events
 * @property {View} view With nothing hidden.
 * @property {(Line & { to?: number[] | null })[]} talk
 * @property {string} title Such as "Deal 3, trick 5" or "Round 2, move 1".
 * @property {number} opening The first frame of the chapter in which the step was made.
 */

/**
 * @param {Export} record
 * @returns {Frame[]}
 */
export function framesOf({ names, steps }) {
  const kinds = new Set(steps.flatMap(({ events }) => events.map(({ is }) => is)));
  /** @type {Frame[]} */
  const frames = [];
  let view = emptyView(names.length);
  let talk = /** @type {Frame["talk"]} */ ([]);
  let [chapter, opening, deals, part] = ["", 0, 0, 0];
  steps.forEach(({ seat, events }, at) => {
    if (!events.length && at) return;
    const made = opening;
    const led = !Object.values(view.places).some(
      ({ shape, pieces }) => shape === "trick" && pieces.length,
    );
    view = fold(view, events, "all");
    const plays = events.some(
      (event) => event.is === "move" && view.places[event.target ?? ""]?.shape === "trick",
    );
    if (kinds.has("take") ? led && plays : seat !== null) part++;
    events.forEach((event, each) => {
      // A game with no chapters of its own is parted by its deals.
      if (event.is === (kinds.has("chapter") ? "chapter" : "deal")) {
        chapter = event.is === "chapter" ? spokenText(event.title) : `Deal ${++deals}`;
        [opening, part] = [frames.length, 0];
      }
      if (event.is !== "say") return;
      const { seat, text, to } = event;
      const name = seat === null ? "" : names[seat];
      const line = {
        id: at + each / events.length,
        seat,
        name,
        text,
        to,
        among: to ? "private" : "",
      };
      talk = [...talk.slice(1 - RECALLED), { ...line, kind: "game" }];
    });
    const unit = kinds.has("take") ? "trick" : "move";
    const counted = part > 0 && !chapter.toLowerCase().startsWith(`${unit} `) && `${unit} ${part}`;
    const title = capitalised([chapter, counted].filter(Boolean).join(", ") || "start");
    frames.push({ step: at + 1, seat, events, view, talk, title, opening: made });
  });
  return frames.length
    ? frames
    : [{ step: 0, seat: null, events: [], view, talk, title: "Start", opening }];
}

/**
 * What one seat could see of a table.
 * @type {(seat: number, view: View) => View}
 */
export function seenBy(seat, view) {
  const places = Object.entries(view.places).map(([name, place]) => {
    const { seen, owner, viewers, counted, pieces } = place;
    if (viewers.includes(seat)) return [name, { ...place, seen: "all" }];
    if (seen === "all" || (seen === "owner" && owner === seat)) return [name, place];
    const backs = counted ? pieces.map(() => BACK) : [];
    return [name, { ...place, pieces: backs, marked: [], viewers: [], under: {}, groups: [] }];
  });
  const counters = Object.entries(view.counters).filter(
    ([, { seen, owner }]) => seen !== "owner" || owner === seat,
  );
  return { ...view, places: Object.fromEntries(places), counters: Object.fromEntries(counters) };
}
