// A table before its game: who has come, and how to bring the rest.

/** @import { Game, Table } from "../protocol.js" */

import { SeatList } from "../lobby/seats.js";
import { ask } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { chosenRobot, RobotField } from "../ui/fields.js";
import { feltOf } from "../ui/frame.js";
import { ShareLink } from "../ui/share.js";
import { html } from "../vendor/preact.js";

/** @param {{ table: Table, game?: Game, me: number | null }} props */
export function Waiting({ table, game, me }) {
  const empty = table.seats.filter(({ status }) => status === "empty").length;
  /** @param {number} [seat] */
  const addRobot = (seat) => ask({ type: "robot", seat, robot: game && chosenRobot(game) });
  /** @param {number} seat */
  const action = (seat) =>
    me !== null &&
    table.seats[seat].status === "empty" &&
    html`<button class="button" onClick=${() => addRobot(seat)}>Add a robot</button>`;
  return html`<div class="felt gathering ${feltOf(table.game)}">
    <div class="panel">
      <h2 aria-live="polite">${empty ? `Waiting for ${empty} more` : "About to start"}</h2>
      <${Invite} table=${table} />
      <${SeatList} seats=${table.seats} me=${me} action=${action} />
      ${
        me !== null &&
        html`<div class="line">
          ${game && html`<${RobotField} game=${game} />`}
          <button class="button primary" onClick=${() => addRobot()}>Start with robots</button>
        </div>`
      }
    </div>
  </div>`;
}

/** @param {{ table: Table }} props */
export const Invite = ({ table }) =>
  html`<${ShareLink} label="Invite link" link=${linkTo("table", table.code)} />`;
