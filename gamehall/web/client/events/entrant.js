// One entrant's rounds, and what an organiser may do about them.

/** @import { EventInfo, EventRow } from "../protocol.js" */

import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { counted } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";
import { compareLink } from "./compare.js";
import { Correct, Order, Sure } from "./organiser.js";
import { closed, live, tenths } from "./shared.js";

/** @param {{ event: EventInfo, row: EventRow }} props */
export function Entrant({ event, row }) {
  const { member, name, place, total, absences, wins, withdrawn } = row;
  const [doing, setDoing] = useState(/** @type {number | "withdraw" | null} */ (null));
  const done = () => setDoing(null);
  const back = html`<button class="button" onClick=${done}>Back</button>`;
  if (doing === "withdraw")
    return html`<${Sure}
        request=${{ type: "withdraw", event: event.id, member }}
        label="Yes, withdraw"
        then=${done}
        ><bdi>${name}</bdi> plays no more, and keeps any points so far.<//
      >${back}`;
  if (doing)
    return html`<${Correct} event=${event} row=${row} round=${doing} then=${done} />${back}`;
  const organiser = state.member?.organiser;
  return html`${
      place &&
      html`<p class="soft">
        Place ${place} · ${tenths(total)} points · ${counted(+wins.toFixed(2), "win")} ·${" "}
        ${counted(absences, "absence")}
      </p>`
    }
    <ul class="list">
      ${row.rounds.map((score, at) => {
        const round = at + 1;
        const said = !score
          ? "No result yet"
          : score.absent
            ? "Absent"
            : `${tenths(score.points)} points`;
        return html`<li class="round-of">
          <span class="grows"
            >Round ${round}<small>${said}${score?.corrected && ", corrected"}</small></span
          >
          ${score?.match && html`<a class="chip" href=${linkTo("replay", score.match)} target="_blank">Replay</a>`}
          ${score?.match && event.duplicate && closed(event, round) && html`<a class="chip" href=${compareLink(event.id, round, member)}>Compare</a>`}
          ${organiser && html`<button class="chip" aria-label="Correct round ${round}" onClick=${() => setDoing(round)}>Correct</button>`}
        </li>`;
      })}
    </ul>
    <div class="actions">
      <a class="button" href=${linkTo("member", member)}>Their record</a>
      ${
        organiser &&
        live(event) &&
        (withdrawn
          ? html`<${Order} request=${{ type: "admit", event: event.id, name }}>Let back in<//>`
          : html`<button class="button danger" onClick=${() => setDoing("withdraw")}>
              Withdraw
            </button>`)
      }
    </div>`;
}
