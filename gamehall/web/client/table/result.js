/** @import { Result, Room, Table } from "../protocol.js" */

import { Text } from "../pieces/piece.js";
import { ask } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { Names } from "../ui/avatar.js";
import { Icon, IconButton } from "../ui/icons.js";
import { Lazy } from "../ui/lazy.js";
import { figure, listed, verdict } from "../ui/words.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Clock } from "./clock.js";
import { focusOn } from "./keyboard.js";
import { isCaption, useScene } from "./scene.js";
import { sidesOf } from "./scores.js";
import { awaited, SeatOffer } from "./waiting.js";

/** The seconds that a hurry gives. */
const HURRY = 60;

/** @param {{ result: Result, room: Room, hurried: number | null }} props */
export function Outcome({ result, room, hurried }) {
  const { winners, totals, ranks, shared } = result;
  const { view, seats, me, events } = useScene();
  const [folded, fold] = useState(false);
  useEffect(() => focusOn(".result .button"), [folded]);
  const credited = me !== null && seats[me].name === room.table.seats[me].name;
  const won = shared
    ? shared === "won"
    : credited && winners.includes(me) && winners.length < seats.length;
  // The winners show whether a high total or a low one is good.
  const sign = totals[winners[0]] === Math.min(...totals) ? 1 : -1;
  const order = ranks ?? totals.map((total) => sign * total);
  const standings = sidesOf(view, seats).sort((a, b) => order[a.seat] - order[b.seat]);
  const scored = view.scores.length > 0;
  const explained = events.some(isCaption);
  const listing = !folded && !shared && seats.length > 1 && (scored || (ranks && seats.length > 2));
  const { event } = room.table;
  // Deals that others have yet to play are kept back, and their seed with them.
  const shown = !event || room.seed;
  const asked = me !== null && room.table.seats[me].again;
  const news = asked ? awaited(room.table) : eager(room.table);
  return html`<section class="result ${won ? "won" : ""}" aria-label="Result">
    <div role="alert">
      <h2>
        ${
          won && !shared
            ? "You win!"
            : verdict(
                seats.map(({ name }) => name),
                result,
              )
        }
      </h2>
    </div>
    ${listing && html`<${IconButton} name="eye" label="See the table" onClick=${() => fold(true)} />`}
    ${explained && html`<p class="soft"><${Text} text=${view.caption} /></p>`}
    ${
      listing &&
      html`<ol>
        ${standings.map(
          ({ seat, people }) =>
            html`<li class=${winners.includes(seat) ? "winner" : ""}>
              ${winners.includes(seat) ? html`<${Icon} name="crown" />` : html`<span class="icon">${ranks?.[seat]}</span>`}
              <bdi><${Names} people=${people} between=" & " /></bdi
              >${scored && html`<b>${figure(totals[seat])}</b>`}
            </li>`,
        )}
      </ol>`
    }
    <div class="actions">
      ${event && html`<${WayOut} table=${room.table} />`}
      ${me !== null && !event && html`<button class="button primary" disabled=${asked} onClick=${() => ask({ type: "again", match: room.match })}>Play again</button>`}
      ${shown && room.match && html`<a class="button" href=${linkTo("replay", room.match)} target="_blank">Replay</a>`}
      ${credited && shown && room.match && html`<a class="button" href="${linkTo("replay", room.match)}&seat=${me}&review" target="_blank">Review</a>`}
      <${SeatOffer} table=${room.table} me=${me} />
      ${me !== null && room.table.days && html`<${Lazy} from="club/slow.js#NextGame" />`}
      ${!event && html`<${WayOut} table=${room.table} />`}
    </div>
    ${event && html`<${Lazy} from="events/table.js#Returning" id=${event} />`}
    ${news && html`<p class="soft" role="status">${news}</p>`}
    ${
      hurried === null
        ? asked &&
          news &&
          !room.table.days &&
          html`<button class="button" onClick=${() => ask({ type: "hurry" })}>
            Start without them
          </button>`
        : html`<p class="hurried">
            The next game starts in <${Clock} key=${hurried} deadline=${hurried} seconds=${HURRY} />
          </p>`
    }
    ${listing && room.seed && html`<p class="seed">Seed <code>${room.seed}</code></p>`}
  </section>`;
}

/** @param {{ table: Table }} props */
export const WayOut = ({ table: { event } }) =>
  event
    ? html`<a class="button primary" href=${linkTo("event", event)}>Standings</a>`
    : html`<a class="button" href="#">Lobby</a>`;

/** @param {Table} table */
function eager({ seats }) {
  const names = seats.filter(({ again }) => again).map(({ name }) => name);
  return names.length > 0 && `${listed(names)} would like to play again`;
}
