// The people at a table, and what may be done about them: muting and, for the host, more.

/** @import { Room } from "../protocol.js" */
/** @import { Sitting } from "../session/state.js" */

import { SeatList } from "../lobby/seats.js";
import { ask } from "../session/hall.js";
import { state } from "../session/state.js";
import { html, useState } from "../vendor/preact.js";

/** @param {{ sitting: Sitting, room: Room }} props */
export function People({ sitting: { seat: me, muted }, room: { table, host, watchers } }) {
  const [doubted, setDoubted] = useState("");
  const hosting = host !== null && host === me;
  const game = state.games.find(({ name }) => name === table.game);
  /** @param {number} seat */
  const action = (seat) => {
    const { name, status } = table.seats[seat];
    if (seat === me || status === "empty" || status === "robot") return null;
    /** @type {(words: string, onClick: () => void, look?: string) => unknown} */
    const button = (words, onClick, look = "") =>
      html`<button class="button ${look}" aria-label="${words} ${name}" onClick=${onClick}>
        ${words}
      </button>`;
    const remove = () => ask({ type: "remove", seat }) && setDoubted("");
    if (hosting && doubted === `${seat} ${name}`)
      return html`<span class="line"
        >${button("Keep", () => setDoubted(""))}${button("Yes, remove", remove, "primary")}</span
      >`;
    const silent = muted.includes(seat);
    return html`<span class="line">
      ${hosting && button("Remove", () => setDoubted(`${seat} ${name}`))}
      ${button(silent ? "Unmute" : "Mute", () => ask({ type: "mute", seat, muted: !silent }))}
    </span>`;
  };
  /** @param {Event} event The switch moves when the server says so. */
  const lock = (event) => {
    event.preventDefault();
    ask({ type: "lock", locked: !table.locked });
  };
  return html`<div class="people">
      <${SeatList} seats=${table.seats} me=${me} game=${game} action=${action} />
    </div>
    <p class="soft">
      You hear nothing from someone you mute, and they are not told.${" "}
      ${
        hosting
          ? "Someone you remove can come in again, unless you lock the table."
          : host !== null &&
            html`<bdi>${table.seats[host].name}</bdi> is the
              host${table.locked && ", and has locked the table"}.`
      }
    </p>
    ${
      hosting &&
      html`<label class="field switch">
        Lock the table: nobody new can sit or watch
        <input type="checkbox" role="switch" checked=${table.locked} onClick=${lock} />
      </label>`
    }
    ${
      hosting &&
      watchers > 0 &&
      html`<button class="button" onClick=${() => ask({ type: "remove", seat: null })}>
        Send the spectators away
      </button>`
    }`;
}
