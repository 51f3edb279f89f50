// What the felt shows. A live table and a replay each make one of these.

/** @import { Event, Place, Press, Seat, View } from "../protocol.js" */
/** @import { Offer } from "../session/offer.js" */
/** @import { Line } from "../session/state.js" */

import { BACK } from "../pieces/names.js";
import { createContext, useContext } from "../vendor/preact.js";

/**
 * @typedef {object} Scene
 * @property {string} game
 * @property {View} view
 * @property {Event[]} events Those that led to the view, to be animated.
 * @property {Seat[]} seats
 * @property {number | null} me The seat that we play.
 * @property {number} bottom The seat that is drawn nearest.
 * @property {number[]} waiting
 * @property {Line[]} talk
 * @property {{ deadline: number, seconds: number } | null} clock
 * @property {Offer | null} offer
 * @property {Press[]} picked
 * @property {Record<string, string[]>} orders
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
export const distance = ({ bottom, seats }, seat) => (seat - bottom + seats.length) % seats.length;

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
 * The places that are drawn. One of which we see nothing is not, unless it may be pressed.
 * @param {Scene} scene
 * @returns {Place[]}
 */
export const placesOn = ({ view, offer }) =>
  Object.values(view.places).filter(
    ({ name, shape, closed, pieces, owner, shown, counted, seen }) => {
      const secret =
        !counted && seen === "none" && !pieces.length && (shape === "row" || shape === "grid");
      const blank =
        secret || (shape === "grid" && owner !== null && pieces.every((piece) => piece === BACK));
      return !closed && !(blank && !Object.keys(shown).length && !offer?.concerns(name));
    },
  );

/**
 * Boards and tricks lie in the middle, whoever owns them.
 * @type {(scene: Scene, seat: number | null) => Place[]}
 */
export const placesOf = (scene, seat) =>
  placesOn(scene).filter(
    ({ shape, owner }) => (shape === "grid" || shape === "trick" ? null : owner) === seat,
  );

/**
 * "Your hand", "Ann's fleet" or "Discards", in a game's markup.
 * @type {(scene: Scene, place: Place) => string}
 */
export function titleOf({ me }, { name, owner, label }) {
  const whose = owner === null ? "" : owner === me ? "Your " : `{seat:${owner}}'s `;
  return whose + (label || name.replace(/\.\d+$/, ""));
}

/** @param {Event} event */
export const isCaption = (event) => event.is === "note" && event.seat === null;
