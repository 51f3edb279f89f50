// The part of the address after "#", which no server or proxy logs: "#table=CODE" and the like.

/** @typedef {{ page: string, id: string }} Route */

/** The pages that are fetched when they are first wanted: a module, and the component in it. */
export const PAGES = new Map([
  ["replay", "replay/replay.js#Replay"],
  ["mine", "club/mine.js#MyGames"],
  ["next", "club/mine.js#Next"],
  ["standings", "club/standings.js#Standings"],
  ["member", "club/record.js#Record"],
  ["account", "club/account.js#Account"],
  ["link", "club/gate.js#Linking"],
  ["invite", "club/gate.js#Invited"],
  ["file", "replay/file.js#FilePage"],
  ["events", "events/list.js#Events"],
  ["event", "events/event.js#EventPage"],
  ["organise", "events/create.js#Organise"],
  ["compare", "events/compare.js#Compare"],
  ["projector", "events/projector.js#Projector"],
]);

/** The pages whose id is a secret. It moves out of the address bar, and still outlasts a reload. */
export const SECRET = ["link", "invite"];

/** @param {Route} route "#play=ID" is whichever table that event has given us. */
export const atTable = ({ page }) => ["table", "watch", "play"].includes(page);

/** @returns {Route} */
export function currentRoute() {
  const [, page = "", id = ""] = /^#([\w-]+)(?:=([\w-]*))?/.exec(location.hash) ?? [];
  if (!PAGES.has(page) && !atTable({ page, id })) return { page: "lobby", id: "" };
  if (!SECRET.includes(page)) return { page, id };
  if (id) history.replaceState({ id }, "", `#${page}`);
  return { page, id: history.state?.id ?? "" };
}

/** @type {(page: string, id: string) => string} */
export const linkTo = (page, id) => new URL(`#${page}=${id}`, location.href).href;

/** What follows the id, as in "#replay=ID&step=12". */
export const details = () => new URLSearchParams(location.hash.slice(1));
