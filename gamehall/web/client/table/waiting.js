// A table before its game: who has come, and how to bring the rest.

/** @import { Game, Seat, Table } from "../protocol.js" */

import { isFree, SeatList } from "../lobby/seats.js";
import { ask, giveUpSeat } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { chosenRobot, RobotField } from "../ui/fields.js";
import { feltOf } from "../ui/frame.js";
import { Lazy } from "../ui/lazy.js";
import { Copyable } from "../ui/share.js";
import { listed } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { Terms } from "./about.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * Whether a robot may be seated here.
 * @param {Seat} seat
 */
export const vacant = ({ status }) => status === "empty" || status === "away";

/**
 * What keeps the next game from starting, if anything does.
 * @param {Table} table
 */
export function awaited({ seats, state }) {
  const empty = seats.filter(({ status }) => status === "empty").length;
  if (empty) return `Waiting for ${empty} more`;
  const names = seats
    .filter(
      ({ status, again, robot }) => status === "away" || (state !== "waiting" && !again && !robot),
    )
    .map(({ name }) => name);
  return names.length > 0 && `Waiting for ${listed(names)}`;
}

/** @param {{ table: Table, game?: Game, me: number | null, clock: number, children: unknown }} props */
export function Waiting({ table, game, me, clock, children }) {
  /** @param {number} [seat] */
  const addRobot = (seat) => ask({ type: "robot", seat, robot: game && chosenRobot(game) });
  /** @param {number} seat */
  const action = (seat) =>
    table.seats[seat].status === "empty" &&
    (me === null
      ? html`<a class="button" href=${linkTo("table", table.code)}>Join</a>`
      : html`<button class="button" onClick=${() => addRobot(seat)}>Add a robot</button>`);
  return html`<div class="frame">
    <div class="felt gathering ${feltOf(table.game)}">
      <div class="panel">
        <h2 aria-live="polite">${awaited(table) || "About to start"}</h2>
        <${Invite} table=${table} />
        <${SeatList} seats=${table.seats} me=${me} game=${game} action=${action} />
        ${
          me !== null &&
          table.seats.some(vacant) &&
          html`<div class="line">
            ${game && html`<${RobotField} game=${game} />`}
            <button class="button primary" onClick=${() => addRobot()}>Start with robots</button>
          </div>`
        }
        ${me !== null && table.days && html`<${Lazy} from="club/slow.js#Meanwhile" waiting />`}
        <${Terms} game=${game} settings=${table.settings} clock=${clock} days=${table.days} />
        ${children}
        ${me !== null && html`<button class="button" onClick=${giveUpSeat}>Give up my seat</button>`}
      </div>
    </div>
  </div>`;
}

/** @param {{ table: Table }} props */
export const Invite = ({ table }) =>
  html`<${Copyable} label="Invite link" text=${linkTo("table", table.code)} />
    ${table.locked && html`<p class="soft caveat">The table is locked, so this link lets nobody in.</p>`}
    <${LocalCaveat} />`;

export const LocalCaveat = () =>
  LOOPBACK.test(location.hostname) &&
  html`<p class="soft caveat">
    This link works only on this computer. For friends, use${" "}
    <code>--listen tcp:${location.port || 1997}</code> and your network address.
  </p>`;

/** @param {{ table: Table, me: number | null }} props A spectator may sit where no person does. */
export const SeatOffer = ({ table, me }) =>
  me === null &&
  !table.event &&
  table.seats.some(isFree) &&
  html`<a class="button" href=${linkTo("table", table.code)}>Take a seat</a>`;
