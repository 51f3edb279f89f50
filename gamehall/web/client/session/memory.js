// What this browser keeps between visits. Where storage is refused, it lasts until a reload.

/**
 * @typedef {object} KeptSeat
 * @property {string} token
 * @property {string} title
 * @property {boolean} playing Whether there is a game or a waiting room to go back to.
 * @property {boolean} [waiting]
 * @property {boolean} [member] Whether it is ours as a member, so that the server lists it. False
 *   once the server has said that it cannot be.
 * @property {string | null} [match]
 * @property {number} [seat]
 * @property {{ hand: string, pieces: string[] }} [received]
 * @property {number} time
 * @property {number} [read]
 * @property {Record<string, string[]>} [orders]
 */

/** @typedef {{ code: string, title: string, seat?: number, time: number, verdict?: string }} KeptGame */

const MOST_SEATS = 50;
/** Two halls may share a site, each under its own path. */
const HALL = `gamehall${location.pathname.slice(0, -1)}`;

/** @type {Record<string, object>} */
const unsaved = {};

/**
 * @param {string} key
 * @returns {object}
 */
export function recall(key) {
  if (key in unsaved) return unsaved[key];
  try {
    // An earlier release kept everything under one name, whatever the path.
    const kept = localStorage.getItem(`${HALL}.${key}`) ?? localStorage.getItem(`gamehall.${key}`);
    return { ...JSON.parse(kept ?? "{}") };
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
    localStorage.setItem(`${HALL}.${key}`, JSON.stringify(value));
  } catch {
    unsaved[key] = value;
  }
}

/** @param {string} key */
const latestFirst = (key) =>
  new Map(Object.entries(recall(key)).sort(([, a], [, b]) => b.time - a.time));

/** @type {() => Map<string, KeptSeat>} Our seats by table code, the latest first. */
export const keptSeats = () => latestFirst("seats");

/** @type {() => Map<string, KeptGame>} Our finished games by id, the latest first. */
export const keptGames = () => latestFirst("games");

/**
 * The game that we were playing at a table has ended, perhaps without us.
 * @param {string} code
 * @param {string} [verdict]
 */
export function keepGame(code, verdict) {
  const { match, title = "", seat, time, member } = keptSeats().get(code) ?? {};
  const games = Object.fromEntries([...keptGames()].slice(0, MOST_SEATS));
  if (!match || member || games[match]?.verdict) return;
  remember("games", { ...games, [match]: { code, title, seat, time, verdict } });
}

/** @param {string[]} ids */
export const forgetGames = (ids) =>
  remember("games", Object.fromEntries([...keptGames()].filter(([id]) => !ids.includes(id))));

/**
 * @param {string} code
 * @param {Partial<KeptSeat>} news
 */
export function keepSeat(code, news) {
  const seats = Object.fromEntries([...keptSeats()].slice(0, MOST_SEATS));
  remember("seats", { ...seats, [code]: { ...seats[code], time: Date.now(), ...news } });
}

/** @param {string} code */
export function forgetSeat(code) {
  keepGame(code);
  remember("seats", Object.fromEntries([...keptSeats()].filter(([kept]) => kept !== code)));
}
