/** @import { Game, Seat } from "../protocol.js" */

import { html } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/** @param {{ seat: Seat, colour: number }} props */
export function Avatar({ seat, colour }) {
  const robot = seat.status === "robot" || seat.status === "standin";
  return html`<span class="avatar colour-${colour % 6} ${seat.status}" aria-hidden="true">
    ${robot ? html`<${Icon} name="robot" />` : [...seat.name][0]?.toUpperCase()}
  </span>`;
}

/**
 * What is worth saying of who plays at a seat.
 * @param {Seat} seat
 * @param {Game} [game]
 */
export const standing = ({ status, robot }, game) =>
  ({
    empty: "",
    present: "",
    away: "away",
    standin: "robot stands in",
    robot: `${game?.levels.find((level) => level.robot === robot)?.label.toLowerCase() ?? robot} robot`,
  })[status];
