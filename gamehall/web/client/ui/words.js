/**
 * The server's reasons start in lower case.
 * @param {string} text
 */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @param {number} time In milliseconds. */
export const when = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number} points */
export const figure = (points) => String(points).replace("-", "−");

/**
 * @param {string[]} names Every seat's.
 * @param {import("../protocol.js").Result} result
 */
export function verdict(names, { winners, shared }) {
  if (shared) return shared === "won" ? "Everyone wins" : "Everyone loses";
  if (!winners.length || (winners.length === names.length && names.length > 1)) return "A draw";
  return `${listed(winners.map((seat) => names[seat]))} ${winners.length > 1 ? "win" : "wins"}`;
}
