/** @import { Seat } from "../protocol.js" */

import { Avatar, standing } from "../ui/avatar.js";
import { html } from "../vendor/preact.js";

/** @param {{ seats: Seat[], me?: number | null, action: (seat: number) => unknown }} props */
export const SeatList = ({ seats, me, action }) =>
  html`<ol class="list">
    ${seats.map(
      (seat, at) =>
        html`<li>
          <${Avatar} seat=${seat} colour=${at} />
          <span class="grows">
            ${seat.name ? html`<bdi>${seat.name}</bdi>` : html`<span class="soft">Empty seat</span>`}
            <small>${at === me ? "you" : standing(seat)}</small>
          </span>
          ${action(at)}
        </li>`,
    )}
  </ol>`;
