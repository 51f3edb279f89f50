// Where a table's link leads, until we are at the table.

/** @import { Table } from "../protocol.js" */

import { comeBack, enter } from "../session/hall.js";
import { keptGames } from "../session/memory.js";
import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { Terms } from "../table/about.js";
import { NameField } from "../ui/fields.js";
import { Centred, DeadEnd } from "../ui/frame.js";
import { Lazy } from "../ui/lazy.js";
import { capitalised } from "../ui/words.js";
import { html } from "../vendor/preact.js";
import { isFree, SeatList } from "./seats.js";

export function Door() {
  const { barred, peeked } = state;
  if (barred?.gone) {
    const [id] = [...keptGames()].find(([, { code }]) => code === state.route.id) ?? [];
    if (!id)
      return html`<${DeadEnd}
        heading="This table is gone"
        text="Its game is over, or the link is not complete."
      />`;
    return html`<${DeadEnd}
      heading="This game is over"
      text="The table has closed, and its game is kept."
    >
      <a class="button primary" href=${linkTo("replay", id)}>See the game</a>
    <//>`;
  }
  const event = barred?.event ?? peeked?.event;
  if (event) return html`<${Lazy} from="events/table.js#Away" id=${event} />`;
  if (barred) {
    return html`<${DeadEnd} heading="You are not at the table" text=${capitalised(barred.reason)}>
      <button class="button primary" onClick=${comeBack}>Go back to the table</button>
    <//>`;
  }
  if (peeked?.locked)
    return html`<${DeadEnd}
      heading="This table is locked"
      text="Its host lets nobody new sit or watch."
    />`;
  if (peeked) return html`<${Invitation} table=${peeked} />`;
  return html`<${Centred}><h1>Finding the table…</h1><//>`;
}

/** @param {{ table: Table }} props */
function Invitation({ table }) {
  const { code, title, seats, settings, clock, match } = table;
  const game = state.games.find(({ name }) => name === table.game);
  /** @param {number} [seat] */
  const join = (seat) => enter({ type: "join", table: code, seat });
  const free = seats.map(isFree);
  /** @param {number} seat */
  const action = (seat) =>
    free[seat] &&
    html`<button class="button" onClick=${() => join(seat)}>
      ${seats[seat].status === "robot" ? "Take over" : "Sit here"}
    </button>`;
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    join();
  };
  return html`<${Centred}>
    <p class="eyebrow">
      ${free.includes(true) ? "There is a seat for you" : "Every seat is taken"}
    </p>
    <h1>${title}</h1>
    ${
      free.includes(true) &&
      html`<form class="line" onSubmit=${submit}>
        <${NameField} /><button class="button primary">Join</button>
      </form>`
    }
    <${SeatList} seats=${seats} game=${game} action=${action} />
    <${Terms} game=${game} settings=${settings} clock=${clock} days=${table.days} />
    <div class="actions">
      <a class="button" href=${linkTo("watch", code)}>Watch</a>
      ${table.state === "finished" && match && html`<a class="button" href=${linkTo("replay", match)}>See the last game</a>`}
      <a class="button" href="#">Go to the lobby</a>
    </div>
  <//>`;
}
