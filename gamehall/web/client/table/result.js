/** @import { Result, Room, Table } from "../protocol.js" */

import { ask } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { Icon } from "../ui/icons.js";
import { figure, listed, verdict } from "../ui/words.js";
import { html, useEffect } from "../vendor/preact.js";
import { focusFirstAnswer } from "./keyboard.js";
import { useScene } from "./scene.js";
import { sidesOf } from "./scores.js";
import { awaited } from "./waiting.js";

/** @param {{ result: Result, room: Room }} props */
export function Outcome({ result: { winners, totals }, room }) {
  const { view, seats, me } = useScene();
  useEffect(focusFirstAnswer, []);
  const won = me !== null && winners.includes(me) && winners.length < seats.length;
  // The winners show whether a high total or a low one is good.
  const sign = totals[winners[0]] === Math.min(...totals) ? 1 : -1;
  const standings = sidesOf(view, seats).sort((a, b) => sign * (totals[a.seat] - totals[b.seat]));
  const asked = me !== null && room.table.seats[me].again;
  const news = asked ? awaited(room.table) : eager(room.table);
  return html`<section class="result ${won ? "won" : ""}" aria-label="Result">
    <h2 role="alert">
      ${
        won
          ? "You win!"
          : verdict(
              seats.map(({ name }) => name),
              winners,
            )
      }
    </h2>
    ${
      view.scores.length > 0 &&
      html`<ol>
        ${standings.map(
          ({ seat, name }) =>
            html`<li class=${winners.includes(seat) ? "winner" : ""}>
              <${Icon} name="crown" /><bdi>${name}</bdi><b>${figure(totals[seat])}</b>
            </li>`,
        )}
      </ol>`
    }
    <div class="actions">
      ${me !== null && html`<button class="button primary" disabled=${asked} onClick=${() => ask({ type: "again" })}>Play again</button>`}
      ${room.match && html`<a class="button" href=${linkTo("replay", room.match)} target="_blank">Replay</a>`}
      <a class="button" href="#">Lobby</a>
    </div>
    ${news && html`<p class="soft" role="status">${news}</p>`}
    ${room.seed && html`<p class="seed">Seed <code>${room.seed}</code></p>`}
  </section>`;
}

/** @param {Table} table */
function eager({ seats }) {
  const names = seats.filter(({ again }) => again).map(({ name }) => name);
  return names.length > 0 && `${listed(names)} would like to play again`;
}
