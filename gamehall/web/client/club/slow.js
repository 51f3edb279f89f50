// What a table offers to someone who may leave it and come back.

import { giveUpSeat } from "../session/hall.js";
import { linkTo } from "../session/route.js";
import { state } from "../session/state.js";
import { html, useState } from "../vendor/preact.js";
import { PROMISE, SignUp } from "./joining.js";
import { useMine } from "./mine.js";
import { PushOffer, PushSwitch } from "./push.js";

export { SHEETS } from "./shared.js";

/** @param {{ waiting?: boolean }} props Whether the table is waiting for players, not for a move. */
export const Meanwhile = ({ waiting }) =>
  html`${waiting && html`<p class="soft">You can close this page. Your seat is kept, and the game starts when the table is full.</p>`}
  ${state.member && html`<${NextGame} otherwise=${html`<${PushOffer} />`} />`}`;

/** @param {{ otherwise?: unknown }} props */
export const NextGame = ({ otherwise }) =>
  state.member && html`<${Onward} otherwise=${otherwise} />`;

/** @param {{ otherwise?: unknown }} props */
function Onward({ otherwise }) {
  const here = state.sitting?.code;
  const waiting = useMine(here).data?.tables.filter(
    ({ code, your_turn }) => your_turn && code !== here,
  );
  if (!waiting?.length) return waiting && otherwise;
  return html`<a
    class="button primary onward"
    href=${linkTo("table", waiting[0].code)}
    title="${waiting[0].title} waits for you"
  >
    Next game${waiting.length > 1 && ` (${waiting.length})`}
  </a>`;
}

/** More settings, for someone who has a seat. */
export function SeatSettings() {
  const [sure, setSure] = useState(false);
  /** @param {MouseEvent} event The second half of a double click is no confirmation. */
  const press = ({ detail }) => (sure && detail < 2 ? giveUpSeat() : setSure(true));
  const { days, state: stage } = state.sitting?.room?.table ?? {};
  return html`${
    state.member
      ? days && html`<${PushSwitch} />`
      : html`<div class="stack-up apart">
          <p class="soft">${PROMISE}</p>
          <${SignUp} label="Keep my games" />
        </div>`
  }
  ${
    days &&
    stage === "playing" &&
    html`<div class="stack-up apart">
      ${sure && html`<p role="alert">A robot will finish this game, and it will count as one that you left.</p>`}
      <button class="button danger" onClick=${press}>
        ${sure ? "Yes, give it up" : "Give up this game"}
      </button>
    </div>`
  }`;
}
