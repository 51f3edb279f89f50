// The lobby's lists: our own tables, live ones, and games that have ended.

/** @import { Result, Table } from "../protocol.js" */

import { enter } from "../session/hall.js";
import { keptGames, keptSeats } from "../session/memory.js";
import { linkTo } from "../session/route.js";
import { unhurried } from "../session/sitting.js";
import { state } from "../session/state.js";
import { Avatar, Names } from "../ui/avatar.js";
import { useFetched } from "../ui/hooks.js";
import { Lazy } from "../ui/lazy.js";
import { counted, verdict, when } from "../ui/words.js";
import { html, useState } from "../vendor/preact.js";
import { isFree } from "./seats.js";

/** @typedef {{ id: string, title: string, names: string[], members: boolean[], ended: number, result: Result }} Ended */

/** How many of our games are listed before we ask for the rest. */
const FIRST = 2;

/** The games that only this browser knows to be ours. */
export function guestRows() {
  const open = [...keptSeats()].filter(([, { playing, member }]) => playing && !member);
  return [
    ...open.map(
      ([code, { title, time, waiting }]) =>
        html`<li key=${code}>
          <span class="grows"
            >${title}<small>${waiting ? "Waiting for players" : when(time)}</small></span
          >
          <a class="button primary" href=${linkTo("table", code)}>Resume</a>
        </li>`,
    ),
    ...[...keptGames()].map(
      ([id, { title, time, verdict = "ended" }]) =>
        html`<li key=${id}>
          <span class="grows">${title}: ${verdict}<small>${when(time)}</small></span>
          <a class="button" href=${linkTo("replay", id)}>Replay</a>
        </li>`,
    ),
  ];
}

export function OurTables() {
  const [all, showAll] = useState(false);
  const rows = guestRows();
  if (!rows.length) return null;
  return html`<section class="ours">
    <h2>Your games</h2>
    ${rows.length > FIRST && html`<button class="chip" aria-expanded=${all} onClick=${() => showAll(!all)}>${all ? "Show fewer" : `Show all ${rows.length}`}</button>`}
    <ul class="list">
      ${all ? rows : rows.slice(0, FIRST)}
    </ul>
    <${Lazy} from="club/joining.js#KeepMyGames" />
  </section>`;
}

export const LiveTables = () =>
  html`<section>
    <h2>Live tables</h2>
    ${
      state.tables.length
        ? html`<ul class="list">
            ${state.tables.map((table) => html`<${LiveTable} key=${table.code} table=${unhurried(table)} />`)}
          </ul>`
        : html`<p class="nothing">No public table is open. Open one, and others can join you.</p>`
    }
  </section>`;

/** @param {{ table: Table }} props */
function LiveTable({ table: { code, title, seats, days } }) {
  const free = seats.some(isFree);
  return html`<li>
    <span class="grows">
      ${title}<span class="faces"
        >${seats.map((seat, at) => html`<${Avatar} seat=${seat} colour=${at} />`)}</span
      >
      <small
        >${days && `${counted(days, "day")} a move · `}<${Names}
          people=${seats.filter(({ name }) => name)}
      /></small>
    </span>
    ${
      keptSeats().get(code)?.playing || seats.some(({ id }) => id && id === state.member?.id)
        ? html`<a class="button primary" href=${linkTo("table", code)}>Resume</a>`
        : html`<a class="button" href=${linkTo("watch", code)}>Watch</a>
            ${free && html`<button class="button primary" onClick=${() => join(code)}>Join</button>`}`
    }
  </li>`;
}

/**
 * A seat that we may still hold there comes before a new one, and the invitation asks for a name.
 * @param {string} code
 */
function join(code) {
  if (keptSeats().has(code) || !(state.member || state.preferences.name.trim()))
    location.assign(linkTo("table", code));
  else enter({ type: "join", table: code });
}

export function RecentGames() {
  /** @type {{ data?: { games: Ended[] } }} */
  const { data } = useFetched("api/games");
  if (!data?.games.length) return null;
  return html`<section>
    <h2>Recent games</h2>
    <ul class="list">
      ${data.games.slice(0, 8).map((game) => html`<${RecentGame} key=${game.id} ...${game} />`)}
    </ul>
  </section>`;
}

/** @param {Ended} props */
function RecentGame({ id, title, names, members, ended, result }) {
  const people = names.map((name, seat) => ({ name, member: members[seat] }));
  return html`<li>
    <span class="grows">
      ${`${title}: ${verdict(names, result)}`}
      ${members.includes(true) && html`<small><${Names} people=${people} /></small>`}
      <small>${when(ended * 1000)}</small>
    </span>
    <a class="button" href=${linkTo("replay", id)}>Replay</a>
  </li>`;
}
