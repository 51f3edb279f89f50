// Brings a view up to date, as `apply` does in gamehall/kit/events.py, but with pieces hidden.

/** @import { Event, Place, View } from "../protocol.js" */

import { BACK } from "../pieces/names.js";

/** @typedef {number | null | "all"} Viewer A seat, a spectator, or a replay, which sees all. */

/**
 * @param {number} seats
 * @returns {View}
 */
export const emptyView = (seats) => ({
  places: {},
  caption: "",
  notes: {},
  teams: [],
  last_trick: null,
  scores: [],
  totals: Array(seats).fill(0),
  result: null,
});

/**
 * @param {View} view Left as it is.
 * @param {Event[]} events
 * @param {Viewer} viewer
 */
export const fold = (view, events, viewer) =>
  events.reduce((before, event) => ({ ...before, ...changes(before, event, viewer) }), view);

/**
 * @param {View} view
 * @param {Event} event
 * @param {Viewer} viewer
 * @returns {Partial<View>}
 */
function changes(view, event, viewer) {
  const places = { ...view.places };
  /** @type {(name: string, pieces: string[]) => void} */
  const lay = (name, pieces) => {
    const seen = shows(places[name], viewer) ? pieces : pieces.map(() => BACK);
    places[name] = { ...places[name], pieces: seen };
  };
  switch (event.is) {
    case "open":
      places[event.place.name] = { ...event.place, pieces: [] };
      return { places };
    case "deal":
      for (const name in places) places[name] = { ...places[name], pieces: [], marked: [] };
      return { places, caption: "", notes: {}, last_trick: null };
    case "move": {
      const { source, target, pieces } = event;
      if (source !== null) lay(source, without(places[source].pieces, pieces));
      if (target !== null) lay(target, [...places[target].pieces, ...pieces]);
      return { places };
    }
    case "lay":
      lay(event.place, event.pieces);
      return { places };
    case "mark":
      places[event.place] = { ...places[event.place], marked: event.pieces };
      return { places };
    case "gather":
      for (const source of event.sources) {
        lay(event.target, [...places[event.target].pieces, ...places[source].pieces]);
        lay(source, []);
      }
      return { places };
    case "note":
      if (event.seat === null) return { caption: event.text };
      return { notes: { ...view.notes, [event.seat]: event.text } };
    case "teams":
      return { teams: event.teams };
    case "take":
      return { last_trick: event.trick };
    case "score":
      return { scores: [...view.scores, event.points], totals: event.totals };
    case "end":
      return { result: event.result };
    default:
      return {};
  }
}

/**
 * @param {Place} place
 * @param {Viewer} viewer
 */
const shows = ({ seen, owner }, viewer) =>
  viewer === "all" || seen === "all" || (seen === "owner" && viewer !== null && viewer === owner);

/**
 * A piece that we could not see there is any one of the hidden ones.
 * @param {string[]} held
 * @param {string[]} leaving
 */
function without(held, leaving) {
  const left = [...held];
  for (const piece of leaving) left.splice(left.indexOf(piece), 1);
  return left;
}
