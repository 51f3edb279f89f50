// Brings a view up to date, as `apply` does in gamehall/kit/events.py, but with pieces hidden.

/** @import { Event, Place, View } from "../protocol.js" */

import { BACK, emptyCell, inOrder } from "../pieces/names.js";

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
  counters: {},
  badges: {},
  channels: {},
  out: [],
  score_notes: [],
});

/** What a new deal clears from a place, beside its pieces. */
const SWEPT = { marked: [], under: {}, lit: [], tags: {}, groups: [], shown: {}, heaps: 0 };
/** What a place may leave out. */
const USUAL = {
  ...SWEPT,
  ...{ viewers: [], counted: true, slots: 0, closed: false },
  ...{ rows: 0, look: "", color: "", names: [], links: [], turned: [] },
};

/**
 * A view from the server, with what its places leave out.
 * @param {View} view
 * @returns {View}
 */
export const whole = (view) => ({
  ...view,
  places: Object.fromEntries(
    Object.entries(view.places).map(([name, place]) => [name, { ...USUAL, ...place }]),
  ),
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
  /** @type {(name: string, patch: Partial<Place>) => Partial<View>} */
  const change = (name, patch) => {
    places[name] = { ...places[name], ...patch };
    return { places };
  };
  /** @type {(name: string, pieces: string[]) => Partial<View>} */
  const lay = (name, pieces) => {
    const hidden = places[name].counted ? pieces.map(() => BACK) : [];
    return change(name, { pieces: shows(places[name], viewer) ? pieces : hidden });
  };
  /** @type {(name: string, pieces: string[]) => void} */
  const add = (name, pieces) => {
    const all = [...places[name].pieces, ...pieces];
    lay(name, places[name].shape === "hand" ? inOrder(all) : all);
  };
  switch (event.is) {
    case "open":
      places[event.place.name] = { ...USUAL, ...event.place, pieces: [] };
      return { places };
    case "deal":
      for (const place of Object.values(places)) {
        change(place.name, SWEPT);
        lay(place.name, place.rows ? place.pieces.map((_, at) => emptyCell(place, at)) : []);
      }
      return { places, caption: "", notes: {}, last_trick: null, out: [] };
    case "move": {
      const { source, target, pieces, at } = event;
      if (source !== null) lay(source, without(places[source].pieces, pieces, at));
      if (target !== null) add(target, pieces);
      return { places };
    }
    case "lay":
      change(event.place, { under: {} });
      return lay(event.place, event.pieces);
    case "put": {
      const { at, pieces } = event;
      const place = places[event.place];
      const top = pieces.at(-1) ?? emptyCell(place, at);
      const below = pieces.length > 1 && shows(place, viewer) ? pieces.slice(0, -1) : null;
      change(place.name, { under: having(place.under, at, below) });
      return lay(
        place.name,
        place.pieces.map((piece, each) => (each === at ? top : piece)),
      );
    }
    case "gather":
      for (const source of event.sources) {
        add(event.target, places[source].pieces);
        lay(source, []);
      }
      return change(event.target, { heaps: places[event.target].heaps + 1 });
    case "out":
      return { out: event.seats };
    case "mark":
      return change(event.place, { marked: event.pieces });
    case "light":
      return change(event.place, { lit: event.at });
    case "tag":
      return change(event.place, { tags: event.tags });
    case "group":
      return change(event.place, { groups: event.groups });
    case "show":
      return change(event.place, { shown: event.shown });
    case "close":
      return change(event.place, { closed: event.closed });
    case "tally":
      return { counters: having(view.counters, event.counter.name, event.counter) };
    case "count": {
      const { name, value } = event;
      return { counters: having(view.counters, name, { ...view.counters[name], value }) };
    }
    case "badge":
      return { badges: having(view.badges, event.text, event.seats.length ? event.seats : null) };
    case "channel":
      return { channels: having(view.channels, event.name, event.open ? event.seats : null) };
    case "note":
      if (event.seat === null) return { caption: event.text };
      return { notes: { ...view.notes, [event.seat]: event.text } };
    case "teams":
      return { teams: event.teams };
    case "take":
      return { last_trick: event.trick };
    case "score": {
      const { points, totals, label = "", reasons = [] } = event;
      const score_notes = [...view.score_notes, { label, reasons }];
      return { scores: [...view.scores, points], totals, score_notes };
    }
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
 * @param {number | null} [at] Where the one piece lay, if that is told.
 */
function without(held, leaving, at) {
  const left = [...held];
  for (const piece of leaving) left.splice(at ?? left.indexOf(piece), 1);
  return left;
}

/**
 * A copy in which the key has this value or, for null, is gone.
 * @template T
 * @param {Record<string, T>} record
 * @param {string | number} key
 * @param {T | null} value
 */
function having(record, key, value) {
  const copy = { ...record, [key]: /** @type {T} */ (value) };
  if (value === null) delete copy[key];
  return copy;
}
