// The part of the address after "#", which no server or proxy logs: "#table=CODE" and the like.

/** @typedef {{ page: "lobby" | "table" | "watch" | "replay", id: string }} Route */

/** @returns {Route} */
export function currentRoute() {
  const [, page, id] = /^#(table|watch|replay)=([\w-]*)/.exec(location.hash) ?? [];
  return page ? /** @type {Route} */ ({ page, id }) : { page: "lobby", id: "" };
}

/**
 * @param {Route["page"]} page
 * @param {string} id
 */
export const linkTo = (page, id) => new URL(`#${page}=${id}`, location.href).href;

/** What follows the id, as in "#replay=ID&step=12". */
export const details = () => new URLSearchParams(location.hash.slice(1));
