// What this browser keeps between visits. Where storage is refused, it lasts until a reload.

/**
 * @typedef {object} KeptSeat
 * @property {string} token
 * @property {string} title
 * @property {boolean} playing
 * @property {number} time
 * @property {number} [read]
 * @property {Record<string, string[]>} [orders]
 */

const MOST_SEATS = 50;

/** @type {Record<string, object>} */
const unsaved = {};

/**
 * @param {string} key
 * @returns {object}
 */
export function recall(key) {
  try {
    return unsaved[key] ?? { ...JSON.parse(localStorage.getItem(`gamehall.${key}`) ?? "{}") };
  } catch {
    return {};
  }
}

/**
 * @param {string} key
 * @param {object} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`gamehall.${key}`, JSON.stringify(value));
  } catch {
    unsaved[key] = value;
  }
}

/**
 * Our seats by table code, the latest first.
 * @returns {Map<string, KeptSeat>}
 */
export const keptSeats = () =>
  new Map(Object.entries(recall("seats")).sort(([, a], [, b]) => b.time - a.time));

/**
 * @param {string} code
 * @param {Partial<KeptSeat>} news
 */
export function keepSeat(code, news) {
  const seats = Object.fromEntries([...keptSeats()].slice(0, MOST_SEATS));
  remember("seats", { ...seats, [code]: { ...seats[code], ...news, time: Date.now() } });
}

/** @param {string} code */
export function forgetSeat(code) {
  remember("seats", Object.fromEntries([...keptSeats()].filter(([kept]) => kept !== code)));
}
