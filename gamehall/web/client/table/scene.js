// What the felt shows. A live table and a replay each make one of these.

/** @import { Event, Place, Prompt, Seat, View } from "../protocol.js" */
/** @import { Line } from "../session/state.js" */

import { createContext, useContext } from "../vendor/preact.js";

/**
 * @typedef {object} Scene
 * @property {string} game
 * @property {View} view
 * @property {Event[]} events Those that led to the view, to be animated.
 * @property {Seat[]} seats
 * @property {number | null} me
 * @property {number[]} waiting
 * @property {Line[]} talk
 * @property {{ deadline: number, seconds: number } | null} clock
 * @property {Prompt | null} prompt
 * @property {string[]} picked
 * @property {string[]} hint
 * @property {string[]} received
 */

export const SceneContext = createContext(/** @type {Scene} */ ({}));

export const useScene = () => useContext(SceneContext);

/**
 * How many seats clockwise from the bottom of the table a seat is. Ours is at the bottom.
 * @param {Scene} scene
 * @param {number} seat
 */
export const distance = ({ me, seats }, seat) => (seat - (me ?? 0) + seats.length) % seats.length;

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {Record<string, string>} A style that points from the middle at the seat.
 */
export const towards = (scene, seat) => ({
  "--angle": `${distance(scene, seat) / scene.seats.length}turn`,
});

/**
 * Partners share a colour.
 * @param {View} view
 * @param {number} seat
 */
export function colourOf({ teams }, seat) {
  const team = teams.findIndex((members) => members.includes(seat));
  return team < 0 ? seat : team;
}

/**
 * @param {View} view
 * @param {number | null} owner Null for the middle of the table.
 * @returns {Place[]}
 */
export const placesOf = (view, owner) =>
  Object.values(view.places).filter((place) => place.owner === owner);
