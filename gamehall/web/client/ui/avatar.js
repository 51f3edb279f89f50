/** @import { Game, Seat } from "../protocol.js" */

import { html } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/** @param {{ seat: Seat, colour: number }} props */
export function Avatar({ seat, colour }) {
  const robot = seat.status === "robot" || seat.status === "standin";
  return html`<span class="avatar colour-${colour % 6} ${seat.status}" aria-hidden="true">
    ${robot ? html`<${Icon} name="robot" />` : [...seat.name][0]?.toUpperCase()}
    ${seat.member && html`<${Seal} />`}
  </span>`;
}

/** @param {{ people: { name: string, member?: boolean }[], between?: string }} props */
export const Names = ({ people, between = ", " }) =>
  people.map(
    ({ name, member }, at) =>
      html`${at > 0 && between}<bdi>${name}</bdi>${member && html`<${Seal} />`}`,
  );

/** The mark of a member. It is drawn, so that no guest can put it in a name. */
export const Seal = () => html`<span class="seal" role="img" aria-label="member" title="Member" />`;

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
