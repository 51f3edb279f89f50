/** @import { Game, Seat } from "../protocol.js" */

import { Avatar, standing } from "../ui/avatar.js";
import { listed } from "../ui/words.js";
import { html } from "../vendor/preact.js";

/**
 * Whether a newcomer may sit here.
 * @param {Seat} seat
 */
export const isFree = ({ status }) => status === "empty" || status === "robot";

/** @param {{ seats: Seat[], me?: number | null, game?: Game, action: (seat: number) => unknown }} props */
export const SeatList = ({ seats, me, game, action }) =>
  html`<ol class="list">
    ${seats.map((seat, at) => {
      const team = game?.teams.findIndex((members) => members.includes(at)) ?? -1;
      const partners = (game?.teams[team] ?? []).filter((other) => other !== at);
      const named = partners
        .map((other) => (other === me ? "you" : seats[other]?.name))
        .filter(Boolean);
      const words = [
        at === me ? "you" : standing(seat, game),
        seat.name &&
          seat.status !== "robot" &&
          (seat.member ? "member" : seats.some(({ member }) => member) && "guest"),
        named.length && `with ${listed(named)}`,
      ];
      return html`<li>
        <${Avatar} seat=${seat} colour=${team < 0 ? at : team} />
        <span class="grows">
          ${seat.name ? html`<bdi>${seat.name}</bdi>` : html`<span class="soft">Empty seat</span>`}
          <small>${words.filter(Boolean).join(", ")}</small>
        </span>
        ${action(at)}
      </li>`;
    })}
  </ol>`;
